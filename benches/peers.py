"""For benches/run.js: times the peers, and makes the large pictures.

peers.py PEER PICTURE...                    prints the milliseconds of one call on each
peers.py matting PICTURE MASK...            the same for pymatting, on each picture and its mask
peers.py enlarge WIDTH HEIGHT OUT PICTURE   one picture as a camera of that size might take it
peers.py mosaic WIDTH HEIGHT OUT PICTURE... the pictures side by side, at their own scale
"""

import itertools
import json
import sys
import time
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.segmentation import felzenszwalb

Pixels = NDArray[Any]

SIGMA, K, MIN_SIZE = 0.8, 300, 50
REACH, BANDWIDTH = 8, 16
SENSOR_NOISE = 2.0
# A disc this wide leaves 10 px in doubt, half on each side of the edge.
BAND = 11

PEERS: dict[str, Callable[[Pixels], object]] = {
    "opencv": cv2.ximgproc.segmentation.createGraphSegmentation(SIGMA, K, MIN_SIZE).processImage,
    "scikit-image": lambda pixels: felzenszwalb(pixels, scale=K, sigma=SIGMA, min_size=MIN_SIZE),
    "mean-shift": lambda pixels: cv2.pyrMeanShiftFiltering(pixels, REACH, BANDWIDTH),
}


def read(path: str) -> Pixels:
    pixels = cv2.imread(path)
    if pixels is None:
        raise SystemExit(f"OpenCV cannot read {path}")
    return pixels


def milliseconds(segment: Callable[[Pixels], object], pixels: Pixels) -> float:
    began = time.perf_counter()
    segment(pixels)
    return (time.perf_counter() - began) * 1e3


def matting(pixels: Pixels, mask: Pixels) -> float:
    """The milliseconds of closed-form alpha in a band along the edge, and of the colours."""
    # It takes seconds to import.
    from pymatting import estimate_alpha_cf, estimate_foreground_ml

    inside, disc = mask[..., 0] > 127, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (BAND, BAND))
    levels = inside.astype(np.uint8)
    trimap = (cv2.erode(levels, disc) + cv2.dilate(levels, disc)) / 2
    return milliseconds(
        lambda image: estimate_foreground_ml(image, estimate_alpha_cf(image, trimap)), pixels / 255
    )


def enlarge(width: int, height: int, paths: list[str]) -> Pixels:
    smooth = cv2.resize(read(paths[0]), (width, height), interpolation=cv2.INTER_CUBIC)
    noise = np.random.default_rng(0).standard_normal((height, width, 1), dtype=np.float32)
    return np.asarray(np.clip(smooth + SENSOR_NOISE * noise, 0, 255), dtype=np.uint8)


def mosaic(width: int, height: int, paths: list[str]) -> Pixels:
    side = 320
    tiles = itertools.cycle(cv2.resize(read(path)[:side, :side], (side, side)) for path in paths)
    rows = [np.hstack([next(tiles) for _ in range(0, width, side)]) for _ in range(0, height, side)]
    return np.vstack(rows)[:height, :width]


def main(command: str, *arguments: str) -> None:
    if command in PEERS:
        PEERS[command](read(arguments[0])[:400, :400].copy())
        print(json.dumps([milliseconds(PEERS[command], read(path)) for path in arguments]))
    elif command == "matting":
        pairs = list(zip(map(read, arguments[::2]), map(read, arguments[1::2]), strict=True))
        # The first call compiles it.
        print(json.dumps([matting(*pair) for pair in [pairs[0], *pairs]][1:]))
    else:
        width, height, out, *paths = arguments
        make = {"enlarge": enlarge, "mosaic": mosaic}[command]
        cv2.imwrite(out, make(int(width), int(height), paths))


if __name__ == "__main__":
    main(*sys.argv[1:])
