"""Times what a Python user would call for the same jobs, and prints milliseconds as JSON.

The arguments are a picture, and the stem of the files that `cmmh segment` made from it.
"""

import io
import json
import statistics
import sys
import timeit
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pycocotools import mask as rle
from scipy.ndimage import find_objects
from skimage.measure import regionprops_table
from skimage.metrics import variation_of_information
from skimage.segmentation import find_boundaries


def median(job: Callable[[], object]) -> float:
    return 1000 * statistics.median(timeit.repeat(job, number=1, repeat=3))


def score(labels: NDArray[Any], truth: NDArray[Any]) -> object:
    """VOI, and the distances between the borders that BDE and Zickler's error need."""
    ours, theirs = find_boundaries(labels), find_boundaries(truth)
    there = cv2.distanceTransform((~theirs).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    back = cv2.distanceTransform((~ours).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return variation_of_information(labels, truth), there[ours].mean(), back[theirs].mean()


def main(path: str, stem: str) -> None:
    picture = np.array(Image.open(path).convert("RGB"))
    labels = np.load(f"{stem}.labels.npy")
    numbers = range(1, labels.max() + 1)
    properties = ("area", "bbox", "intensity_mean")
    outline = (cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    codes = [rle.encode(np.asfortranarray(labels == n)) for n in numbers]
    times = {
        "import labels": median(lambda: find_objects(np.array(Image.open(f"{stem}.labels.png")))),
        "import coco-rle": median(lambda: rle.decode(codes)),
        "decode": median(lambda: Image.open(path).convert("RGBA")),
        "score": median(lambda: score(labels, labels[::-1])),
        "npy": median(lambda: np.save(io.BytesIO(), labels)),
        "segments": median(lambda: regionprops_table(labels, picture, properties)),
        "coco": median(lambda: [rle.encode(np.asfortranarray(labels == n)) for n in numbers]),
        "geojson": median(
            lambda: [cv2.findContours((labels == n).view(np.uint8), *outline) for n in numbers]
        ),
    }
    # These only encode pixels that we have made, with OpenCV's default and fastest setting.
    for name in ("labels", "mean", "outlines", "mask", "cutout"):
        pixels = np.array(Image.open(f"{stem}.{name}.png"))
        times[name] = median(lambda: cv2.imencode(".png", pixels))  # noqa: B023
    print(json.dumps(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
