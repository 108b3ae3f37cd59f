"""Scores contour maps with the Berkeley boundary benchmark, as pyEdgeEval implements it."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pyEdgeEval.common.binary_label import evaluate_boundaries_threshold_multiple_gts
from pyEdgeEval.preprocess import binary_thin


def human_boundary(path: Path) -> NDArray[np.bool_]:
    """As in the benchmark: a pixel unlike the one to its right, below, or below right, thinned."""
    labels = np.pad(np.array(Image.open(path)), ((0, 1), (0, 1)), mode="edge")
    here = labels[:-1, :-1]
    border = (here != labels[:-1, 1:]) | (here != labels[1:, :-1]) | (here != labels[1:, 1:])
    return np.asarray(binary_thin(border), dtype=bool)


def counts(path: Path, labels: Path, thresholds: list[float]) -> NDArray[np.float64]:
    """Matched and all human pixels, then matched and all detected pixels, at each threshold."""
    humans = [human_boundary(file) for file in sorted(labels.glob(f"{path.stem}_*.png"))]
    strength = np.array(Image.open(path)) / 65535
    return np.array(
        evaluate_boundaries_threshold_multiple_gts(
            np.array(thresholds), strength, humans, apply_nms=True
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("contours", type=Path, help="the folder that `quality contours` wrote")
    parser.add_argument("labels", type=Path, help="a folder of ID_N.png")
    parser.add_argument("--thresholds", type=float, nargs="+", default=[0.22])
    args = parser.parse_args()

    with ProcessPoolExecutor() as pool:
        score = partial(counts, labels=args.labels, thresholds=args.thresholds)
        found, humans, right, detected = np.sum(
            list(pool.map(score, args.contours.glob("*.png"))), 0
        )
    for threshold, precision, recall in zip(
        args.thresholds, right / detected, found / humans, strict=True
    ):
        f = 2 * precision * recall / (precision + recall)
        print(f"threshold {threshold}: precision {precision:.3f}, recall {recall:.3f}, F {f:.4f}")


if __name__ == "__main__":
    main()
