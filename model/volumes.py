"""Has the crate segment pictures that the network has not learned from, to fit the cost on."""

import random
import shutil
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

from examples import Example

# The crate's default working size. A larger picture's atoms would not line up with its labels.
WORKING_PIXELS = 481 * 321
# Each example is written this often, turned and resized in other ways.
COPIES = 6
TURNS = [None, Image.Transpose.FLIP_LEFT_RIGHT] * 2 + [Image.Transpose.ROTATE_90]


def crate(*arguments: str | Path) -> str:
    """Runs `examples/volumes.rs`."""
    manifest = Path(__file__).parent.parent / "Cargo.toml"
    command = ["cargo", "run", "--release", "--manifest-path", str(manifest)]
    command += ["--example", "volumes", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def feature_names() -> list[str]:
    return crate("features").split()


def write_volumes(examples: list[Example], weights: Path, folder: Path) -> Path:
    """Gives the file of volumes, which it writes to `folder` along with the pictures."""
    shutil.rmtree(folder, ignore_errors=True)
    for part in ("images", "labels"):
        (folder / part).mkdir(parents=True)
    random.seed(0)
    for number, example in enumerate(examples * COPIES):
        scale = (WORKING_PIXELS * random.uniform(0.5, 1) / example.bits.size) ** 0.5
        size = (int(scale * example.bits.shape[1]), int(scale * example.bits.shape[0]))
        turn = random.choice(TURNS)
        planes = {f"images/{number}.png": example.picture.transpose(1, 2, 0)}
        for level, labels in enumerate(example.labels):
            planes[f"labels/{number}_{level}.png"] = labels.astype(np.uint16)
        for name, plane in planes.items():
            how = Image.Resampling.BICUBIC if plane.ndim == 3 else Image.Resampling.NEAREST
            resized = Image.fromarray(plane).resize(size, how)
            (resized if turn is None else resized.transpose(turn)).save(
                folder / name, compress_level=1
            )
    crate("write", weights, folder, folder / "volumes.safetensors")
    return folder / "volumes.safetensors"
