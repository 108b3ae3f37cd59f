"""Overlapping masks as one plane of integers, in which bit i is mask i."""

import numpy as np
from numpy.typing import NDArray

MOST_MASKS = 62

Masks = NDArray[np.bool_]


def packed(masks: Masks) -> NDArray[np.int64]:
    bits = np.zeros(masks.shape[1:], np.int64)
    for index, mask in enumerate(masks):
        bits[mask] |= 1 << index
    return bits


def unpacked(bits: NDArray[np.int64], count: int) -> Masks:
    return np.asarray(bits & (1 << np.arange(count))[:, None, None] != 0)
