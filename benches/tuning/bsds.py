"""What the experiments and the benchmark share: the data set, and running the command on it."""

import argparse
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]

Json = dict[str, Any]


@dataclass(frozen=True)
class Bench:
    """A BSDS300 folder, and a folder of built programs."""

    bsds: Path
    programs: Path

    @classmethod
    def from_arguments(cls, description: str | None) -> "Bench":
        """Reads the command line, and builds the programs unless it names them."""
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("bsds", type=Path, help="has images/{train,test} and labels")
        parser.add_argument("--programs", type=Path, help="has cmmh and examples/grid, built")
        arguments = parser.parse_args()
        if not arguments.programs:
            build = ["cargo", "build", "--release", "--bin", "cmmh", "--example", "grid"]
            subprocess.run(build, cwd=ROOT, check=True)
        return cls(arguments.bsds, arguments.programs or ROOT / "target/release")

    @property
    def labels(self) -> Path:
        """The folder of human segmentations."""
        return self.bsds / "labels"

    def pictures(self, split: str) -> list[Path]:
        """A split's pictures, in order of their names."""
        return sorted((self.bsds / "images" / split).glob("*.jpg"))

    def run(self, program: str, *arguments: object) -> str:
        """A program's standard output."""
        command = [str(part) for part in (self.programs / program, *arguments)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def tune(self, count: int, *flags: object) -> list[Json]:
        """The generations of plain Felzenszwalb, tuned on the first `count` training pictures."""
        with tempfile.TemporaryDirectory() as folder:
            common = ["--truth", self.labels, "--preset", "felzenszwalb", "--json"]
            out = ["--out", Path(folder) / "parameters.json"]
            lines = self.run("cmmh", "tune", *self.pictures("train")[:count], *common, *out, *flags)
        return [json.loads(line) for line in lines.splitlines()]

    def evaluate(self, pictures: list[Path], *flags: object) -> Json:
        """The mean scores."""
        report = self.run("cmmh", "eval", *pictures, "--truth", self.labels, "--json", *flags)
        mean: Json = json.loads(report)["mean"]
        return mean


def vector(options: Json) -> tuple[float, float, int]:
    """σ, k and min."""
    return options["sigma"], options["k"], options["minSize"]


def flags_of(sigma: float, k: float, min_size: float) -> list[object]:
    """The flags for plain Felzenszwalb with these parameters."""
    return ["--preset", "felzenszwalb", "--sigma", sigma, "--k", k, "--min-size", min_size]
