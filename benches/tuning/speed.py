"""Times the paper's 20-picture experiment against a loop over scikit-image and SciPy.

`cmmh tune` runs whole, on 2 threads, from reading the files to writing the parameters. The loop
would take a quarter of an hour, so it scores a sample of the same search's vectors, and its
preparation is spread over as many vectors as the search scored.
"""

import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from bsds import Bench, vector
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt
from scipy.special import expit
from skimage.io import imread
from skimage.segmentation import felzenszwalb

PICTURES = 20
SAMPLED_VECTORS = 4


@dataclass(frozen=True)
class Edges:
    """A segmentation's edge pixels, and the logistic of every pixel's distance to them."""

    where: tuple[NDArray[np.intp], ...]
    penalty: NDArray[np.float64]

    @classmethod
    def of(cls, labels: NDArray[np.integer]) -> "Edges":
        """With the constants of docs/tuning.md."""
        marks = np.logical_or(*np.gradient(labels.astype(np.float32)))
        midpoint = max(0.01 * labels.size**0.5, 2)
        logistic = expit(4 * (distance_transform_edt(~marks) / midpoint - 1))
        return cls(np.nonzero(marks), (logistic - expit(-4)) / (1 - expit(-4)))

    def error(self, human: "Edges") -> float:
        """The larger of over- and under-segmentation."""
        if not self.where[0].size:
            return 1.0
        return float(max(human.penalty[self.where].mean(), self.penalty[human.where].mean()))


Example = tuple[NDArray[np.uint8], list[Edges]]


def prepare(picture: Path, labels: Path) -> Example:
    """Reads a picture, and takes its humans' distance transforms once."""
    files = sorted(labels.glob(f"*/{picture.stem}_*.png"))
    return imread(picture), [Edges.of(imread(file)) for file in files]


def fitness(examples: list[Example], sigma: float, k: float, min_size: int) -> float:
    """1 minus the mean error against each picture's closest human."""
    errors = []
    for picture, humans in examples:
        ours = Edges.of(felzenszwalb(picture, scale=k, sigma=sigma, min_size=min_size))
        errors.append(min(ours.error(human) for human in humans))
    return 1 - float(np.mean(errors))


def main() -> None:
    """Prints both times and their ratio."""
    bench = Bench.from_arguments(__doc__)
    began = time.perf_counter()
    history = bench.tune(PICTURES, "--hold-back", 0, "--threads", 2)
    whole = time.perf_counter() - began
    vectors = history[-1]["evaluations"]

    began = time.perf_counter()
    examples = [prepare(path, bench.labels) for path in bench.pictures("train")[:PICTURES]]
    preparation = time.perf_counter() - began
    began = time.perf_counter()
    for index in np.linspace(0, len(history) - 1, SAMPLED_VECTORS, dtype=int):
        best, training = vector(history[index]["best"]), history[index]["training"]
        print(f"{best}: fitness {training:.4f}, and {fitness(examples, *best):.4f} by the loop")
    peer = (time.perf_counter() - began) / SAMPLED_VECTORS + preparation / vectors

    ours = whole / vectors
    print(f"cmmh tune: {vectors} distinct vectors in {whole:.1f} s, {1000 * ours:.0f} ms each")
    print(f"scikit-image and SciPy: {1000 * peer:.0f} ms each, {peer / ours:.1f} times as long")


if __name__ == "__main__":
    main()
