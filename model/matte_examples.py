"""Lays drawn objects over photographs, and selects them about as roughly as users do."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from matte_shapes import SIDE, Map, Random, Shape, blurred, drawn, log_uniform, noise, resized
from pictures import DEVICE, read_picture
from torch import Tensor

CROP = 129


@dataclass(frozen=True)
class Batch:
    """All but the pictures have one channel, and all are in 0–1."""

    pictures: Tensor
    selections: Tensor
    doubts: Tensor
    """Where the user has used the Refine brush."""
    alphas: Tensor


def mixed(under: Map, over: Map, share: Map) -> Map:
    return under + (over - under) * share[..., None]


def patches(random: Random, grain: float, bias: float) -> Map:
    """Smooth patches of 1 among 0. A higher `bias` makes more of them."""
    return (2 * (noise(random, CROP, grain) + bias)).clip(0, 1)


def closed(mask: Map, radius: float) -> Map:
    """With its narrow gaps filled."""
    grown = (blurred(mask, radius) > 0.12).astype(np.float32)
    return np.maximum(mask, blurred(grown, radius) > 0.88)


def selection_of(random: Random, alpha: Map) -> tuple[Map, Map]:
    """A rough selection, and where it is marked as doubtful."""
    level = 0.5 + noise(random, CROP, log_uniform(random, 6, 60)) * random.uniform(0, 0.2)
    soft = blurred(alpha, random.uniform(0.3, 7))
    mask = (soft > (level + random.normal(0, 0.06)).clip(0.08, 0.92)).astype(np.float32)
    if random.random() < 0.15:
        mask = closed(mask, random.uniform(2, 8))
    edge = np.argwhere(abs(soft - 0.5) < 0.2)
    if len(edge) and random.random() < 0.15:
        centre, radii = random.choice(edge)[::-1].tolist(), random.integers(4, 17, 2).tolist()
        cv2.ellipse(
            mask, centre, radii, random.uniform(0, 180), 0, 360, (random.random() < 0.3,), -1
        )
    if random.random() > 0.2:
        return mask, np.zeros_like(mask)
    doubt = (patches(random, 70, 0.5) > 0.5) & (blurred(alpha, 12) < random.uniform(0.8, 1.1))
    radius = random.uniform(3, 16)
    rougher = closed(mask, radius) if random.random() < 0.65 else 1 - closed(1 - mask, radius)
    return np.where(doubt, rougher, mask), doubt.astype(np.float32)


def captured(random: Random, picture: Map) -> Map:
    """Perhaps sharpened, noisy and compressed."""
    if random.random() < 0.3:
        picture = picture + (picture - blurred(picture, 0.9)) * random.uniform(0, 0.9)
    grain = random.standard_normal((CROP, CROP, random.choice([1, 3])), np.float32)
    levels = ((picture + grain * log_uniform(random, 0.001, 0.02)).clip(0, 1) * 255).round()
    pixels: cv2.typing.MatLike | None = levels.astype(np.uint8)
    if random.random() < 0.35:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(70, 98))]
        pixels = cv2.imdecode(cv2.imencode(".jpg", levels.astype(np.uint8), quality)[1], 1)
    return np.asarray(pixels, np.float32) / np.float32(255)


class Examples:
    def __init__(self, photos: list[Path], shapes: int, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.photos = [read_picture(path).permute(1, 2, 0).contiguous().numpy() for path in photos]
        self.shapes = [np.array(drawn(self.random), np.float16) for _ in range(shapes)]

    def surface(self, plain: float) -> Map:
        """A part of a photograph, recoloured. With the probability `plain` it is nearly even."""
        random = self.random
        photo = self.photos[random.integers(len(self.photos))]
        side = min(int(CROP * log_uniform(random, 0.35, 1.3)), *photo.shape[:2])
        top, left = (random.integers(length - side + 1) for length in photo.shape[:2])
        part = resized(photo[top : top + side, left : left + side].astype(np.float32) / 255, CROP)
        mean = part.mean((0, 1))
        if random.random() < plain:
            colour = mean if random.random() < 0.5 else random.random(3, np.float32)
            colour = (
                colour if random.random() < 0.8 else np.full(3, random.random() < 0.7, np.float32)
            )
            part = colour + (part - mean) * log_uniform(random, 0.03, 0.6)
        grey = part.mean(2, keepdims=True)
        part = grey + (part - grey) * random.uniform(0.5, 1.8)
        return part.clip(0, 1)[..., random.permutation(3) if random.random() < 0.3 else slice(3)]

    def shape(self) -> Shape:
        """A crop of one of the shapes, around a place on its border."""
        random = self.random
        maps = np.rot90(
            self.shapes[random.integers(len(self.shapes))], int(random.integers(4)), (1, 2)
        )
        edge = np.argwhere(abs(maps[0, ::2, ::2].astype(np.float32) - 0.5) < 0.4) * 2
        centre = random.choice(edge) if len(edge) else np.zeros(2)
        top, left = (centre - random.uniform(0.15, 0.85, 2) * CROP).clip(0, SIDE - CROP).astype(int)
        return Shape(
            *np.ascontiguousarray(maps[:, top : top + CROP, left : left + CROP], np.float32)
        )

    def example(self) -> tuple[Map, ...]:
        random, (alpha, shade, strands) = self.random, self.shape()
        front, back = self.surface(0.45), self.surface(0.2)
        selection, doubt = selection_of(random, alpha)
        if random.random() < 0.04:
            # A selection that follows nothing in the picture was drawn on purpose, and is kept.
            return captured(random, front), selection, doubt, blurred(selection, 0.5)

        if random.random() < 0.35:
            back = blurred(back, log_uniform(random, 0.6, 5))
        if random.random() < 0.3:
            back = mixed(back, self.surface(0.3), blurred(np.sign(patches(random, 90, 0)), 0.8))
        if random.random() < 0.2:
            alike = blurred(front, 8)[::-1] + (back - blurred(back, 8)) * 0.6
            back = mixed(back, alike, patches(random, 90, 0.3) * random.uniform(0.4, 0.95))
        if random.random() < 0.25:
            shadow = np.roll(blurred(alpha, random.uniform(1.5, 9)), random.integers(-6, 7), 0)
            back = (
                back * (1 - shadow * patches(random, 90, 0.3) * random.uniform(0, 0.8))[..., None]
            )

        locks = blurred(front, 10) if random.random() < 0.75 else blurred(self.surface(0.8), 5)
        if strands.any() and random.random() < 0.8:
            front = mixed(front, locks, (2 * blurred(strands, 3)).clip(0, 1))
        # A rounded object is lighter or darker along its rim.
        rim = (2 - 2 * blurred(alpha, log_uniform(random, 1, 9))).clip(0, 1)
        light = rim * (noise(random, CROP, 70) * 0.25 + random.normal(-0.05, 0.2))
        front = (front * (shade * np.exp(light))[..., None] + light.clip(0)[..., None] / 4).clip(
            0, 1
        )

        # Light mixes before a camera's curve is applied, and pasted pictures after.
        gamma = random.choice([1, 1, 1.5, 2.2])
        picture = mixed(back.clip(0, 1) ** gamma, front**gamma, alpha).clip(0) ** (1 / gamma)
        if random.random() < 0.06:
            picture = picture.mean(2, keepdims=True).repeat(3, 2)
        picture = (picture * random.uniform(0.75, 1.25)).astype(np.float32)
        return captured(random, picture), selection, doubt, alpha

    def batch(self, count: int) -> Batch:
        parts = zip(*(self.example() for _ in range(count)), strict=True)
        stacked = (
            np.stack(maps).astype(np.float32).reshape(count, CROP, CROP, -1) for maps in parts
        )
        return Batch(*(torch.from_numpy(maps).permute(0, 3, 1, 2).to(DEVICE) for maps in stacked))
