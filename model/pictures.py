"""Finds and reads the pictures that the weights learn from, and saves what is made of them."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image, ImageOps
from torch import Tensor

SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".bmp"}
LABELS = ".labels.png"
LONGEST_SIDE = 512

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
IMAGENET_MEAN = torch.tensor([0.485, 0.456, 0.406], device=DEVICE)[:, None, None]
IMAGENET_STD = torch.tensor([0.229, 0.224, 0.225], device=DEVICE)[:, None, None]


def pictures_in(folder: Path) -> list[Path]:
    """The pictures of a folder, without their label files."""
    paths = [
        path
        for path in sorted(folder.iterdir())
        if path.suffix.lower() in SUFFIXES and not path.name.endswith(LABELS)
    ]
    if not paths:
        raise SystemExit(f"there are no pictures in {folder}")
    return paths


def read_picture(path: Path, longest_side: int | None = LONGEST_SIDE) -> Tensor:
    """An upright RGB picture as 3×H×W bytes, shrunk if a side is longer than `longest_side`."""
    picture = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
    if longest_side:
        picture.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    return torch.from_numpy(np.array(picture)).permute(2, 0, 1)


def for_teacher(pictures: Tensor, size: tuple[int, int]) -> Tensor:
    """A batch of pictures in 0–1, resized and normalised as all three teachers expect."""
    resized = F.interpolate(pictures.to(DEVICE), size, mode="bicubic")
    return (resized - IMAGENET_MEAN) / IMAGENET_STD


def masks_file(photo: Path, runs: Path) -> Path:
    return runs / "masks" / f"{photo.name}.npz"


def labels_file(photo: Path, runs: Path) -> Path:
    return runs / "labels" / f"{photo.name}.npz"


def save_whole(path: Path, write: Callable[[BinaryIO], object]) -> None:
    """Writes under another name first, so that an interrupted run leaves no half-written file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        write(file)
    partial.replace(path)
