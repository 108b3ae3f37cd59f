"""The labelled pictures that training draws on, and the objects in each."""

import io
import random
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from bitsets import MOST_MASKS, Masks, packed, unpacked
from contrast import stretched
from drawn import drawing
from numpy.typing import NDArray
from pictures import LABELS, LONGEST_SIDE, labels_file, read_picture
from PIL import Image
from torch import Tensor

DRAWING_SIDE = 321
# One mask is part of another if this share of it lies inside, and it is this much smaller.
INSIDE, SMALLER = 0.9, 0.75
# A mask that takes more of the frame than this is a background, such as sky or floor.
BACKGROUND_FRAME = 0.25

Source = TypeVar("Source")


class Target(NamedTuple):
    """A mask that a user might want. Sets of masks are bits, as in `bitsets`."""

    bit: int
    box: tuple[float, float, float, float]
    appeal: float
    """How often it is wanted, compared with the picture's other masks."""
    is_object: bool
    parts: int
    whole: int
    """The smallest mask of which it is a part."""
    partner: int
    """Another object, which is at times wanted along with it."""


@dataclass(frozen=True)
class Example:
    picture: NDArray[np.uint8]
    """3×H×W bytes, with the contrast stretched."""
    labels: NDArray[np.int16]
    """Three label maps, coarsest first."""
    bits: NDArray[np.int64]
    """Overlapping masks, largest first."""
    targets: list[Target]


def targets_among(masks: Masks, scores: NDArray[np.float64], detected: Masks) -> list[Target]:
    """People mostly click whole objects, at times their parts, and seldom backgrounds."""
    flat = masks[:, ::2, ::2].reshape(len(masks), masks[:1, ::2, ::2].size).astype(np.float32)
    shared = flat @ flat.T
    areas = shared.diagonal()
    frame = np.concatenate([masks[:, 0], masks[:, -1], masks[:, :, 0], masks[:, :, -1]], 1).mean(1)
    is_ground = (frame > BACKGROUND_FRAME) & ~detected
    holds = (shared > INSIDE * areas) & (areas < SMALLER * areas[:, None])
    is_whole = (detected | ~holds[~is_ground & (scores > 0.7)].any(0)) & ~is_ground
    is_object = is_whole & (scores > 0.85) & (areas > 0)
    appeals = np.select([detected, is_whole, is_ground], [3, 1, 0.1], 0.15)
    appeals = appeals * (areas / flat.shape[1]) ** 0.5 * ((scores - 0.6) / 0.35).clip(0.01, 1) ** 2

    def target(index: int) -> Target:
        xs, ys = (np.flatnonzero(masks[index].any(axis)) for axis in (0, 1))
        others = np.flatnonzero(is_object & (shared[index] < 0.1 * areas[index]))
        return Target(
            1 << index,
            (xs[0], ys[0], xs[-1] + 1, ys[-1] + 1),
            appeals[index],
            is_object[index] and frame[index] < 0.08,
            sum(1 << int(part) for part in np.flatnonzero(holds[index] & (scores > 0.8))),
            sum(1 << int(whole) for whole in np.flatnonzero(holds[:, index])[-1:]),
            sum(1 << int(other) for other in others[:1]) if is_whole[index] else 0,
        )

    return [target(int(index)) for index in np.flatnonzero(areas)]


def as_seen(picture: Tensor) -> NDArray[np.uint8]:
    return stretched(picture[None], step=2)[0].byte().numpy()


def model_labelled(photo: Path, runs: Path) -> list[Example]:
    """A photograph with the labels that the teachers gave it, if they found anything."""
    found = dict(np.load(labels_file(photo, runs)))
    masks = unpacked(found["bits"], len(found["scores"]))
    targets = targets_among(masks, found["scores"], found["detected"]) if len(masks) else []
    example = Example(as_seen(read_picture(photo)), found["labels"], found["bits"], targets)
    return [example] if targets else []


def exactly_labelled(picture: NDArray[np.uint8], labels: NDArray[np.int16]) -> Example:
    """An example whose masks are its segments, or an even choice of them if there are many."""
    names, areas = np.unique(labels, return_counts=True)
    chosen = names[np.argsort(-areas)][:: -(-len(names) // MOST_MASKS)]
    masks = labels == chosen[:, None, None]
    targets = targets_among(masks, np.ones(len(masks)), np.zeros(len(masks), bool))
    return Example(picture, np.stack([labels] * 3), packed(masks), targets)


def labelled(path: Path) -> list[Example]:
    """A picture that comes with labels: `NAME.png` has `NAME.labels.png`. A large one is cut up."""
    picture = as_seen(read_picture(path, None))
    labels = np.array(Image.open(path.with_name(path.stem + LABELS))).astype(np.int16)
    rows, columns = (
        [slice(run[0], run[-1] + 1) for run in np.array_split(range(n), -(-n // LONGEST_SIDE))]
        for n in labels.shape
    )
    return [exactly_labelled(picture[:, y, x], labels[y, x]) for y in rows for x in columns]


def drawn(seed: int) -> list[Example]:
    """A chart, a board or blobs, at times saved as JPEG."""
    random.seed(seed)
    torch.default_generator.manual_seed(seed)
    picture, labels = drawing(DRAWING_SIDE)
    levels = (picture * 255).round().byte()
    if random.random() < 0.25:
        file, quality = io.BytesIO(), random.randint(60, 95)
        Image.fromarray(levels.permute(1, 2, 0).numpy()).save(file, "JPEG", quality=quality)
        levels = torch.from_numpy(np.array(Image.open(file))).permute(2, 0, 1)
    return [exactly_labelled(as_seen(levels), labels.short().numpy())]


def gathered(make: Callable[[Source], list[Example]], sources: Iterable[Source]) -> list[Example]:
    """The examples of every source, made on all cores."""
    with ProcessPoolExecutor(initializer=torch.set_num_threads, initargs=(1,)) as pool:
        return [example for some in pool.map(make, sources, chunksize=8) for example in some]
