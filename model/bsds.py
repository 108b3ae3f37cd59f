"""Reads the training split of BSDS300: photographs and their human label maps."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor


@dataclass(frozen=True)
class Example:
    """A photograph (3×H×W, 0–1) and one label map for each human (N×H×W)."""

    name: str
    picture: Tensor
    labels: Tensor


def read_picture(path: Path) -> Tensor:
    """An RGB picture as 3×H×W in 0–1."""
    return torch.from_numpy(np.array(Image.open(path).convert("RGB"))).permute(2, 0, 1) / 255


def training_split(root: Path) -> list[Example]:
    """Everything in `root/images/train`, with `root/labels/train/ID_N.png`."""
    examples = []
    for path in sorted((root / "images/train").glob("*.jpg")):
        maps = sorted((root / "labels/train").glob(f"{path.stem}_*.png"))
        labels = np.stack([np.array(Image.open(file)) for file in maps])
        examples.append(Example(path.stem, read_picture(path), torch.from_numpy(labels).float()))
    if not examples:
        raise SystemExit(f"no pictures in {root / 'images/train'}")
    return examples
