"""A simulated user, who clicks in the middle of the largest mistake."""

from dataclasses import replace

import torch
import torch.nn.functional as F
from chance import happens, log_uniform, uniform, weighted_choice
from crops import SIDE
from pictures import DEVICE
from prompts import Prompts
from torch import Tensor

CELLS = (SIDE + 1) // 2
ROUNDS = 4
EARLIER_CLICKS = 8
BOX_SHARE = 0.13
# These start as a long session would go on, or as an imported mask does: with a rough mask.
ROUGH_SHARE = 0.35
# In the other rounds the decoder runs again without a new click, as it does after zooming in.
CLICK_SHARE = 0.8

TICKS = torch.arange(CELLS, device=DEVICE)
BLURS = [torch.exp(-0.5 * ((TICKS - TICKS[:, None]) / s) ** 2) / (2.5 * s) for s in (1.2, 4, 12)]


def blurred(masks: Tensor, level: int) -> Tensor:
    return BLURS[level] @ masks @ BLURS[level]


def depth(areas: Tensor) -> Tensor:
    """Rises with the distance from an area's border, and is much cheaper than that distance."""
    return areas * (blurred(areas, 0) + 2 * blurred(areas, 1) + 2 * blurred(areas, 2))


def clouds(count: int, cells: int) -> Tensor:
    noise = uniform(-1, 1, count, 1, cells, cells)
    return F.interpolate(noise, (CELLS, CELLS), mode="bicubic")[:, 0]


def points_of(cells: Tensor) -> Tensor:
    return 2.0 * torch.stack([cells % CELLS, cells // CELLS], -1)


def with_click(prompts: Prompts, wanted: Tensor, slot: int, clicks: Tensor) -> Prompts:
    """Adds a click, where `clicks` says so. Half of the users aim badly."""
    count = len(wanted)
    aim = 1 + 0.5 * clouds(count, 12) * happens(0.5, count, 1, 1)
    missed, extra = wanted * (1 - prompts.mask), prompts.mask * (1 - wanted)
    deepest, cells = ((depth(missed) + depth(extra)) * aim).flatten(1).max(1)
    clicks = clicks & (deepest > 0)
    sign = (2 * wanted.flatten(1).gather(1, cells[:, None]) - 1) * clicks[:, None]
    here = torch.arange(prompts.signs.shape[1], device=DEVICE) == slot
    return replace(
        prompts,
        points=torch.where(here[:, None], points_of(cells)[:, None], prompts.points),
        signs=torch.where(here, sign, prompts.signs),
        newest=(here & clicks[:, None]).float(),
    )


def loose_boxes(wanted: Tensor) -> Tensor:
    spans = [wanted.amax(axis) for axis in (1, 2)]
    low = torch.stack([2.0 * span.argmax(1) for span in spans], 1)
    high = torch.stack([SIDE - 2.0 * span.flip(1).argmax(1) for span in spans], 1)
    slack = uniform(-0.04, 0.12, 2, len(wanted), 2) * uniform(-0.5, 1, len(wanted), 1).relu()
    return torch.cat([low - slack[0] * (high - low), high + slack[1] * (high - low)], 1)


def roughened(wanted: Tensor, segments: Tensor) -> Tensor:
    """The mask with a wandering border, and with a segment or two wrongly in or out."""
    count = len(wanted)
    shifts = torch.stack([clouds(count, 9), clouds(count, 9)], -1)
    plain = torch.stack(torch.meshgrid(TICKS, TICKS, indexing="xy"), -1)
    grid = (plain + shifts * log_uniform(0.5, 6, count, 1, 1, 1)) * (2 / (CELLS - 1)) - 1
    mask = F.grid_sample(wanted[:, None], grid, "nearest", "border", True)[:, 0]
    near = blurred(wanted, 1)
    cells = weighted_choice((near * (1 - near)).relu().flatten(1) + 1e-9, 2)
    for cell in cells.split(1, 1):
        is_wrong = segments == segments.flatten(1).gather(1, cell)[:, None]
        away = (2 * plain - points_of(cell)[:, None]).square().sum(-1).sqrt()
        is_wrong &= away < log_uniform(8, 120, count, 1, 1) * (1 + 0.5 * clouds(count, 9))
        mask = torch.where(is_wrong & happens(0.5, count, 1, 1), 1 - wanted, mask)
    return mask


def first_prompts(wanted: Tensor, segments: Tensor) -> Prompts:
    """One click, a box, or a rough mask with the clicks that led to it. All is at stride 2."""
    count = len(wanted)
    kind = uniform(0, 1, count)
    is_boxed, is_rough = kind < BOX_SHARE, kind > 1 - ROUGH_SHARE
    mask = roughened(wanted, segments) * is_rough[:, None, None]

    near = blurred(wanted, 1)
    spread = (near * (1 - near)).relu() + 0.02 * wanted + 0.002
    cells = weighted_choice((spread * (mask == wanted) + 1e-9).flatten(1), EARLIER_CLICKS)
    cells[:, 0] = (depth(wanted) * (1 + 0.5 * clouds(count, 12))).flatten(1).argmax(1)
    slots = torch.arange(EARLIER_CLICKS, device=DEVICE)
    made = is_rough[:, None] & (slots < uniform(-2, EARLIER_CLICKS, count, 1))
    signs = (2 * wanted.flatten(1).gather(1, cells) - 1) * made
    signs = F.pad(signs, (0, ROUNDS))
    box = loose_boxes(wanted) * (is_boxed | is_rough & happens(0.1, count))[:, None]
    prompts = Prompts(F.pad(points_of(cells), (0, 0, 0, ROUNDS)), signs, 0 * signs, box, mask)
    clicks = ~is_boxed & (~is_rough | happens(CLICK_SHARE, count))
    return with_click(prompts, wanted, EARLIER_CLICKS, clicks)


def next_prompts(prompts: Prompts, mask: Tensor, wanted: Tensor, number: int) -> Prompts:
    """The prompts of round `number`, after the decoder has answered with `mask`."""
    clicks = happens(CLICK_SHARE, len(mask))
    return with_click(replace(prompts, mask=mask), wanted, EARLIER_CLICKS + number, clicks)
