"""Random training crops, each around a target: warped, and with other objects pasted over."""

import math
from dataclasses import dataclass, replace

import torch
from atlas import Atlas
from chance import happens, log_uniform, uniform, weighted_choice
from pictures import DEVICE
from torch import Tensor

SIDE = 257
# The rest show a scene near its own scale.
ZOOMED_SHARE = 0.45
MOST_ZOOM = 5
# Of the scenes, these are cut out pixel for pixel, so that their sharpness is untouched.
EXACT_SHARE = 0.3
PAIR_SHARE = 0.08
# The shares of the crops that get a first, a second and a third pasted object.
PASTED_SHARES = (0.4, 0.25, 0.125)
PASTED_TARGET_SHARE = 0.25
# Pasted objects' labels start at multiples of this.
LABEL_ROOM = 4096
RELATIVE_STRIDE = 8


@dataclass(frozen=True)
class Crops:
    pictures: Tensor
    """B×3×H×W, in 0–1."""
    labels: Tensor
    """B×3×H×W, coarsest first."""
    wanted: Tensor
    """B×H×W: how much of each pixel the target covers."""
    bits: Tensor
    """All masks, at `RELATIVE_STRIDE`."""
    relatives: Tensor
    """B×2: the bits of the target's parts, and of its whole."""
    zooms: Tensor
    """B: the enlargement."""


def places_in(centres: Tensor, spans: Tensor, turns: Tensor) -> Tensor:
    """B×H×W×2: where the pixels of turned windows lie. Half of the windows are mirrored."""
    ticks = (torch.arange(SIDE, device=DEVICE) - SIDE // 2) / SIDE
    across, down = spans.T[..., None]
    across = torch.where(happens(0.5, len(spans), 1), -across, across)
    cos, sin = turns.cos()[:, None], turns.sin()[:, None]
    along_x = torch.stack([cos * across * ticks, sin * across * ticks], -1)
    along_y = torch.stack([-sin * down * ticks, cos * down * ticks], -1)
    return (centres[:, None] + along_x)[:, None] + along_y[:, :, None]


def tilts(count: int) -> Tensor:
    return uniform(-0.3, 0.3, count) * happens(0.4, count)


def middles_and_extents(atlas: Atlas, targets: Tensor) -> tuple[Tensor, Tensor]:
    low, high = atlas.boxes[targets].chunk(2, 1)
    return (low + high) / 2, high - low


def around(atlas: Atlas, targets: Tensor) -> Crops:
    count, sizes = len(targets), atlas.sizes[targets]
    middles, extents = middles_and_extents(atlas, targets)
    zoomed = happens(ZOOMED_SHARE, count, 1)
    exact = happens(EXACT_SHARE, count, 1) & ~zoomed

    # A zoomed view holds the target with a margin, and partly takes on its proportions.
    longest = extents.amax(1, keepdim=True)
    close = (
        longest * (extents / longest) ** uniform(0, 0.5, count, 1) * uniform(1.15, 1.9, count, 1)
    )
    wide = SIDE * log_uniform(0.7, 1.9, count, 1)
    spans = torch.where(zoomed, close, wide) * log_uniform(0.88, 1.14, count, 2)
    spans = spans.clamp(min=SIDE / MOST_ZOOM).minimum(sizes)
    spans = torch.where(exact, SIDE, spans.minimum(1.5 * spans.flip(1)))
    freedom = torch.where(zoomed, 0.6, 1.0) * (spans - extents).abs()
    centres = middles + uniform(-0.5, 0.5, count, 2) * freedom
    centres = centres.minimum(sizes - spans / 2).maximum(spans / 2)
    centres = torch.where(exact, centres.floor() + 0.5, centres)
    quarters = uniform(0, 4, count).floor() * happens(
        torch.where(atlas.is_photograph[targets], 0.04, 1.0), count
    )
    turns = tilts(count) * ~exact[:, 0] + quarters * (math.pi / 2)
    spans = torch.where(quarters[:, None] % 2 == 1, spans.flip(1), spans)
    places = atlas.mirrored(targets, places_in(centres, spans, turns))

    own, parts, whole, partner = atlas.sets[targets].unbind(1)
    partner = partner * happens(PAIR_SHARE, count)
    return Crops(
        atlas.colours_at(targets, places),
        atlas.labels_at(targets, places),
        atlas.cover_at(targets, places, own | partner),
        atlas.bits_at(targets, places[:, ::RELATIVE_STRIDE, ::RELATIVE_STRIDE]),
        torch.stack([parts, whole], 1) * (partner == 0)[:, None],
        SIDE / spans.mean(1),
    )


def paste(crops: Crops, atlas: Atlas, donors: Tensor, allowed: Tensor, number: int) -> None:
    """Lays objects over the first crops, which gives exact borders, crowds and occlusion."""
    count = len(donors)
    middles, extents = middles_and_extents(atlas, donors)
    spans = extents.amax(1, keepdim=True) / log_uniform(0.12, 0.8, count, 1)
    spans = spans.clamp(SIDE / 2, SIDE * 2.5) * log_uniform(0.88, 1.14, count, 2)
    places = places_in(middles + uniform(-0.42, 0.42, count, 2) * spans, spans, tilts(count))
    folded = atlas.mirrored(donors, places)
    cover = atlas.cover_at(donors, folded, atlas.sets[donors, 0])
    cover = cover * (((folded - places).abs().sum(-1) < 0.1) & allowed[:count, None, None])

    # If it hides most of the target, it becomes the target.
    wanted = crops.wanted[:count]
    left = wanted * (1 - cover)
    hides = left.sum((1, 2)) < 0.5 * wanted.sum((1, 2))
    takes_over = (hides | happens(PASTED_TARGET_SHARE, count)) & (cover.sum((1, 2)) > 100)
    wanted.copy_(torch.where(takes_over[:, None, None], cover, left))
    crops.relatives[:count].mul_(~takes_over[:, None])
    crops.bits[:count].mul_(cover[:, ::RELATIVE_STRIDE, ::RELATIVE_STRIDE] < 0.5)
    crops.pictures[:count].lerp_(atlas.colours_at(donors, folded), cover[:, None])
    theirs = atlas.labels_at(donors, folded) + (number + 1) * LABEL_ROOM
    # Whatever the donor's coarse map says, a pasted object is one segment in it.
    theirs[:, 0].fill_((number + 1) * LABEL_ROOM)
    crops.labels[:count].copy_(torch.where(cover[:, None] > 0.5, theirs, crops.labels[:count]))


def draw(atlas: Atlas, count: int) -> Crops:
    targets = weighted_choice(atlas.weights, count)
    crops = around(atlas, targets)
    # A twin of the target or of the last pasted object teaches that two alike are not one.
    twins = targets
    for number, share in enumerate(PASTED_SHARES):
        twins = twins[: math.ceil(share * count)]
        is_twin = happens(0.25, len(twins)) & (atlas.paste_weights[twins] > 0)
        twins = torch.where(is_twin, twins, weighted_choice(atlas.paste_weights, len(twins)))
        paste(crops, atlas, twins, atlas.is_photograph[targets], number)
    return replace(crops, wanted=crops.wanted > 0.5)
