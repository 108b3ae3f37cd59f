"""Drawn pictures with exact labels: the kinds that a folder of photographs lacks."""

import math
import random
import string
from collections.abc import Callable

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image, ImageDraw, ImageFont
from torch import Tensor

Drawing = tuple[Tensor, Tensor]
"""A picture (3×H×W, 0–1) and its label map (H×W)."""


def log_uniform(low: float, high: float) -> float:
    return math.exp(random.uniform(math.log(low), math.log(high)))


def blurred(planes: Tensor, sigma: float) -> Tensor:
    radius = math.ceil(2.5 * sigma)
    taps = torch.exp(-0.5 * (torch.arange(-radius, radius + 1) / sigma) ** 2)
    taps = (taps / taps.sum()).expand(len(planes), 1, 1, -1)
    padded = F.pad(planes[None], [radius] * 4, mode="replicate")
    return F.conv2d(F.conv2d(padded, taps, groups=len(planes)), taps.mT, groups=len(planes))[0]


def clouds(side: int, cells: int) -> Tensor:
    """Smooth noise of deviation about 1."""
    return F.interpolate(torch.randn(1, 1, cells, cells), (side, side), mode="bicubic")[0]


def _palette(count: int) -> Tensor:
    """Colours of which the first, the ground's, is often that of paper or of a dark theme."""
    palette = torch.rand(count, 3 if random.random() < 0.8 else 1).expand(-1, 3).clone()
    if random.random() < 0.5:
        palette[0] = random.choice([0.0, 0.1, 0.95, 1.0])
    return palette


def _shapes(draw: ImageDraw.ImageDraw, side: int) -> None:
    for label in range(1, random.randint(0, 16) + 1):
        x, y = random.uniform(0, side), random.uniform(0, side)
        rx, ry = (side * log_uniform(0.025, 0.7) for _ in range(2))
        box, shape = (x - rx, y - ry, x + rx, y + ry), random.random()
        if shape < 0.55:
            draw.rounded_rectangle(box, random.choice([0, 0, min(rx, ry) / 4]), fill=label)
        elif shape < 0.8:
            draw.ellipse(box, fill=label)
        else:
            corners = [(random.uniform(0, side), random.uniform(0, side)) for _ in range(3)]
            draw.polygon(corners, label)


def _bars(draw: ImageDraw.ImageDraw, side: int) -> None:
    pitch, base = side * log_uniform(0.05, 0.25), side * random.uniform(0.7, 1.1)
    width = pitch * random.uniform(0.4, 0.9)
    for label, left in enumerate(np.arange(-pitch * random.random(), side, pitch), 1):
        draw.rectangle((left, base * random.uniform(0.05, 0.9), left + width, base), fill=label)


def _with_text(picture: Tensor) -> Tensor:
    """Adds lines of small text, which is texture and gets no label."""
    side = picture.shape[-1]
    ink = Image.new("L", (side, side))
    draw = ImageDraw.Draw(ink)
    for _ in range(random.randint(1, 3)):
        size = random.randint(6, 15)
        font = ImageFont.load_default(size)
        x, y = (random.uniform(-0.2, 0.8) * side for _ in range(2))
        length = random.randint(4, 50)
        for line in range(round(log_uniform(1, 14))):
            text = "".join(random.choices(string.ascii_lowercase + "AET12     ", k=length))
            draw.text((x, y + 1.4 * size * line), text, 255, font)
    cover = torch.from_numpy(np.array(ink)) / 255
    return torch.lerp(picture, (picture.mean(0) < 0.5).float(), cover * random.uniform(0.6, 1))


def artwork(side: int) -> Drawing:
    """Flat shapes, bars and text, as in charts, documents and screenshots."""
    oversample = random.choice([1, 2])
    canvas = Image.new("L", (side * oversample,) * 2)
    random.choice([_shapes, _shapes, _shapes, _bars])(ImageDraw.Draw(canvas), side * oversample)
    labels = torch.from_numpy(np.array(canvas)).long()
    picture = F.avg_pool2d(_palette(int(labels.max()) + 1)[labels].permute(2, 0, 1), oversample)
    if random.random() < 0.5:
        picture = _with_text(picture)
    return picture, labels[::oversample, ::oversample]


def tiles(side: int) -> Drawing:
    """A board of flat tiles, in two colours or in many."""
    angle = random.choice([0, 0, random.uniform(0, math.pi)])
    y, x = torch.meshgrid(*[torch.arange(side) + random.uniform(0, side)] * 2, indexing="ij")
    width = log_uniform(11, 80)
    height = width * random.choice([1, log_uniform(0.7, 3)])
    column = ((x * math.cos(angle) + y * math.sin(angle)) / width).floor().long()
    row = ((y * math.cos(angle) - x * math.sin(angle)) / height).floor().long()
    labels = (row % 64) * 64 + column % 64
    colours = _palette(2)[(row + column) % 2] if random.random() < 0.6 else _palette(4096)[labels]
    return colours.permute(2, 0, 1), labels


def blobs(side: int) -> Drawing:
    """Separate round things on an uneven, noisy ground, as microscopes and thermal cameras see."""
    canvas = Image.new("L", (side, side))
    draw, radius = ImageDraw.Draw(canvas), log_uniform(5, 45)
    placed: list[tuple[float, float, float]] = []
    for _ in range(0 if random.random() < 0.08 else round(log_uniform(2, 120))):
        x, y, r = random.uniform(0, side), random.uniform(0, side), radius * log_uniform(0.75, 1.3)
        if all(math.hypot(x - u, y - v) > r + s + 2 for u, v, s in placed):
            placed.append((x, y, r))
            flat, turn = random.uniform(0.7, 1), random.uniform(0, math.pi)
            ring = np.exp(2j * np.pi * np.arange(40) / 40)
            points = x + 1j * y + r * (ring.real + 1j * flat * ring.imag) * np.exp(1j * turn)
            draw.polygon([(point.real, point.imag) for point in points], len(placed))
    labels = torch.from_numpy(np.array(canvas)).long()
    levels = 1 - random.uniform(0, 0.6) * torch.rand(len(placed) + 1)
    levels[0] = 0
    signal = levels[labels][None] * (1 + random.uniform(0, 0.15) * clouds(side, 24))
    signal = blurred(signal, log_uniform(0.4, 2)) + random.uniform(0, 0.12) * clouds(side, 3)
    signal = signal + log_uniform(0.01, 0.45) * torch.randn(1, side, side)
    ground, colour = _palette(2)[:, :, None, None]
    if random.random() < 0.6 or (ground - colour).abs().max() < 0.2:
        ground, colour = torch.tensor(random.choice([[0.25, 0.7], [0.25, 0.7], [0.75, 0.3]]))
    return (ground + signal * (colour - ground)).expand(3, -1, -1).clamp(0, 1), labels


def drawing(side: int) -> Drawing:
    kinds: list[Callable[[int], Drawing]] = [artwork, artwork, tiles, blobs]
    return random.choice(kinds)(side)
