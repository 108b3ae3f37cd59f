"""Random training crops: warped and recoloured photographs, and drawn flat artwork.

No crop is turned by more than 25°. Pictures turned by a right angle or upside down are
therefore new to the network, which lets the segment cost be fitted on the same split.
"""

import math
import random
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from bsds import Example
from PIL import Image, ImageDraw
from torch import Tensor

SIDE = 257


@dataclass(frozen=True)
class Crop:
    """A picture, its label maps, and the teacher's features at stride 16 if it has any."""

    picture: Tensor
    labels: Tensor
    teacher: Tensor | None


def photograph(example: Example, teacher: Tensor) -> Crop:
    """A scaled, turned, stretched and perhaps mirrored window on a photograph."""
    rows, columns = example.picture.shape[1:]
    span = SIDE * math.exp(random.triangular(math.log(0.62), math.log(1.45), 0))
    angle = math.radians(random.uniform(-25, 25)) if random.random() < 0.6 else 0
    stretch = math.exp(random.uniform(-0.15, 0.15))
    across, down = span * stretch * random.choice([-1, 1]), span / stretch
    cos, sin = math.cos(angle), math.sin(angle)
    x, y = (random.uniform(-1, 1) * max(0, 1 - 0.9 * span / side) for side in (columns, rows))
    theta = [
        [cos * across / columns, -sin * down / columns, x],
        [sin * across / rows, cos * down / rows, y],
    ]
    grid = F.affine_grid(torch.tensor([theta]), [1, 1, SIDE, SIDE], align_corners=False)

    def warp(planes: Tensor, at: Tensor, mode: str) -> Tensor:
        return F.grid_sample(planes[None], at, mode, "reflection", align_corners=False)[0]

    # Bicubic, because bilinear crops are blurrier than the pictures that users bring.
    picture = warp(example.picture, grid, "bicubic").clamp_(0, 1)
    return Crop(
        recoloured(picture),
        warp(example.labels, grid, "nearest").to(torch.uint8),
        warp(teacher, grid[:, ::16, ::16], "bilinear"),
    )


def recoloured(picture: Tensor) -> Tensor:
    """Changes gamma, saturation (at times to grey), white balance, hue, contrast and noise."""
    picture = (picture + 1e-4) ** math.exp(random.uniform(-0.35, 0.35))
    grey = torch.tensor([0.299, 0.587, 0.114]).expand(3, 3)
    mix = grey
    if random.random() > 0.12:
        mix = grey + (torch.eye(3) - grey) * random.uniform(0.6, 1.4) + 0.04 * torch.randn(3, 3)
        if random.random() < 0.15:
            mix = mix[torch.randperm(3)]
    gain = random.uniform(0.7, 1.2)
    offset = (1 - gain) * random.random()
    picture = (gain * mix @ picture.flatten(1)).view_as(picture) + offset
    if random.random() < 0.15:
        picture += torch.randn_like(picture) * random.uniform(0, 0.03)
    return picture.clamp_(0, 1)


def artwork() -> Crop:
    """Flat shapes and bands, as in charts and screenshots, where every edge is a border."""
    oversample = random.choice([1, 2])
    side = SIDE * oversample
    canvas = Image.new("L", (side, side))
    draw = ImageDraw.Draw(canvas)
    count = random.randint(0, 12)
    for label in range(1, count + 1):
        x, y = random.uniform(0, side), random.uniform(0, side)
        rx, ry = (side * math.exp(random.uniform(-3.5, 0)) for _ in range(2))
        box = (x - rx, y - ry, x + rx, y + ry)
        shape = random.random()
        if shape < 0.55:
            draw.rectangle(box, fill=label)
        elif shape < 0.8:
            draw.ellipse(box, fill=label)
        else:
            draw.polygon(
                [(random.uniform(0, side), random.uniform(0, side)) for _ in range(3)], label
            )
    labels = torch.from_numpy(np.array(canvas))
    palette = torch.rand(count + 1, 3)
    if random.random() < 0.4:
        palette[0] = random.choice([0.0, 0.1, 0.95, 1.0])
    picture = F.avg_pool2d(palette[labels.long()].permute(2, 0, 1), oversample)
    return Crop(picture, labels[None, ::oversample, ::oversample], None)
