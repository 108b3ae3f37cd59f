"""Turns the teacher's overlapping masks into label maps, from whole objects to their parts."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from bitsets import MOST_MASKS, Masks, packed, unpacked
from numpy.typing import NDArray
from pictures import labels_file, masks_file, save_whole
from scipy import ndimage

# A mask joins a partition if this share of it is still free.
FREE_SHARE = 0.7
# Uncovered areas narrower than twice this are gaps between masks, and not segments.
GAP_RADIUS = 4
LEAST_AREA = 40
# The teacher often leaves a strip this wide along the frame.
FRAME_WIDTH = 2
PART_SCORE = 0.8
# A piece of a mask, or a hole in it, is noise if it has less than this share of the mask's area.
SPECK_SHARE = 0.004

Labels = NDArray[np.int32]


def without_specks(mask: Masks) -> Masks:
    """Drops the mask's tiny pieces, and then fills its tiny holes."""
    least = min(LEAST_AREA, 4 + SPECK_SHARE * mask.sum())
    for _ in range(2):
        pieces, _ = ndimage.label(mask)
        mask = ~(mask & (np.bincount(pieces.ravel()) >= least)[pieces])
    return mask


def greedy(masks: Masks, priorities: NDArray[np.float64]) -> Labels:
    """Takes masks in order of priority, each if most of it is still free."""
    labels = np.zeros(masks.shape[1:], np.int32)
    for index in np.argsort(-priorities):
        free = masks[index] & (labels == 0)
        if free.sum() >= FREE_SHARE * masks[index].sum():
            labels[free] = index + 1
    return labels


def completed(labels: Labels) -> Labels:
    """Makes each wide uncovered area a segment. Gaps and specks go to the nearest segment."""
    labels = np.pad(labels[FRAME_WIDTH:-FRAME_WIDTH, FRAME_WIDTH:-FRAME_WIDTH], FRAME_WIDTH, "edge")
    wide = ndimage.minimum_filter(labels == 0, 2 * GAP_RADIUS + 1)
    leftovers, _ = ndimage.label(ndimage.maximum_filter(wide, 2 * GAP_RADIUS - 1))
    labels = np.where(leftovers > 0, leftovers + max(labels.max(), MOST_MASKS), labels)
    for label, box in enumerate(ndimage.find_objects(labels), 1):
        if box:
            pieces, _ = ndimage.label(labels[box] == label)
            is_speck = np.bincount(pieces.ravel()) < LEAST_AREA
            labels[box][is_speck[pieces] & (pieces > 0)] = 0
    nearest = ndimage.distance_transform_edt(
        labels == 0, return_distances=False, return_indices=True
    )
    return np.asarray(labels[tuple(nearest)])


def with_parts(labels: Labels, masks: Masks) -> Labels:
    """Paints masks over a partition in their order. What is left of each must not be a rim."""
    painted = labels.copy()
    for number, mask in enumerate(masks, labels.max() + 1):
        painted[mask] = number
    # A part rarely ends exactly where its whole does, which would leave a second border.
    inside = ndimage.minimum_filter(painted, 5) == ndimage.maximum_filter(painted, 5)
    cores = np.where(inside, painted, 0)
    near_core = (ndimage.maximum_filter(cores, 5) == painted) | inside
    return completed(np.where(near_core | ~ndimage.maximum_filter(inside, 7), painted, 0))


def write_labels(source: Path, target: Path) -> None:
    """Writes the tidied masks, largest first, and three label maps, coarsest first."""
    found = np.load(source)
    masks = unpacked(found["bits"], len(found["scores"]))
    for mask in masks:
        mask[:] = without_specks(mask)
    areas = masks.sum((1, 2))
    order = np.argsort(-areas)
    masks, scores, detected = masks[order], found["scores"][order], found["detected"][order]
    log_areas = np.log(np.maximum(areas[order], 1))
    coarse = completed(greedy(masks, log_areas + 4 * scores + detected))
    middle = completed(greedy(masks, log_areas + 16 * scores))
    is_part = (scores > PART_SCORE) & ~np.isin(np.arange(len(masks)) + 1, coarse)
    labels = np.stack([coarse, middle, with_parts(coarse, masks[is_part])])
    arrays = {"bits": packed(masks), "scores": scores, "detected": detected}
    save_whole(target, partial(np.savez_compressed, labels=labels.astype(np.int16), **arrays))


def label(photos: list[Path], runs: Path) -> None:
    """Writes the labels of each photograph that has none yet."""
    missing = [path for path in photos if not labels_file(path, runs).exists()]
    sources = [masks_file(path, runs) for path in missing]
    with ProcessPoolExecutor() as pool:
        list(pool.map(write_labels, sources, [labels_file(path, runs) for path in missing]))
