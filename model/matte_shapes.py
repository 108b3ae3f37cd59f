"""Draws objects whose true alpha is known: smooth or angular, with hair, leaves or holes."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

SIDE = 256
# Shapes are drawn this many times as large, and then shrunk.
FINE = 2
# OpenCV takes coordinates as integers with this many bits after the point.
BITS = 4

Map = NDArray[np.float32]
Random = np.random.Generator


class Shape(NamedTuple):
    alpha: Map
    shade: Map
    """What the object's colour is multiplied by, which makes strands lighter and darker."""
    strands: Map
    """How much of each pixel strands cover."""


def log_uniform(random: Random, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def blurred(image: Map, sigma: float) -> Map:
    return np.asarray(cv2.GaussianBlur(image, (0, 0), sigma), np.float32)


def resized(image: Map, side: int, how: int = cv2.INTER_CUBIC) -> Map:
    return np.asarray(cv2.resize(image, (side, side), interpolation=how), np.float32)


def noise(random: Random, side: int, grain: float) -> Map:
    """Smooth noise of about unit size, whose bumps are `grain` pixels wide."""
    cells = int(side / grain) + 2
    return resized(random.standard_normal((cells, cells), np.float32), side)


def lines(paths: NDArray[np.floating], width: float) -> Map:
    """The cover of some lines at the fine size. Points and width are in the final pixels."""
    canvas = np.zeros((SIDE * FINE,) * 2, np.uint8)
    points = list((paths * FINE * 2**BITS).astype(np.int32))
    cv2.polylines(canvas, points, False, (255,), max(1, round(width * FINE)), cv2.LINE_AA, BITS)
    return canvas.astype(np.float32) * np.float32(min(1, width * FINE) / 255)


def body(random: Random) -> Map:
    side = SIDE * FINE
    field = noise(random, side, random.uniform(130, 400))
    for grain, most in [(60, 0.3), (20, 0.06), (6, 0.02)]:
        field += noise(random, side, grain) * random.uniform(0, most) * (random.random() < 0.45)
    inside = (field > np.quantile(field[::8, ::8], random.uniform(0.4, 0.7))).astype(np.uint8)
    for _ in range(random.choice([0, 0, 2, 5])):
        corners = random.uniform(0, side, 2) + random.normal(0, random.uniform(20, 130), (4, 2))
        cv2.fillPoly(inside, [cv2.convexHull(corners.astype(np.int32))], (random.random() < 0.6,))
    return inside.astype(np.float32)


def walks(
    random: Random,
    starts: NDArray[np.floating],
    angles: NDArray[np.floating],
    length: float,
    curl: float,
) -> NDArray[np.floating]:
    """A curved path from each start, which turns by about `curl` radians in all."""
    count, steps = len(starts), 14
    turns = random.normal(0, 1, (count, 1)) + random.normal(0, 0.6, (count, steps)).cumsum(1)
    headings = angles[:, None] + (turns * curl / steps).cumsum(1)
    strides = length / steps * random.lognormal(0, 0.35, (count, 1, 1))
    moves = np.stack([np.cos(headings), np.sin(headings)], 2) * strides
    return np.asarray(starts[:, None] + moves.cumsum(1))


def roots(
    random: Random, solid: Map, depth: float, count: int
) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    """Places within about `depth` of some of the border, and the way outwards at each."""
    soft = blurred(solid, max(2, depth))
    is_grown = noise(random, SIDE, 150) > random.uniform(-2, 0.3)
    weights = (solid * (1 - soft) * is_grown).ravel().clip(0).astype(np.float64) + 1e-12
    rows, columns = np.divmod(random.choice(SIDE**2, count, p=weights / weights.sum()), SIDE)
    down, across = np.gradient(blurred(solid, 12))
    return np.stack([columns, rows], 1) + 0.5, np.arctan2(-down, -across)[rows, columns]


def hair(random: Random, solid: Map) -> list[Map]:
    """Layers of strands in locks: fur, straight hair or curls."""
    length, curl = log_uniform(random, 5, 120), log_uniform(random, 0.05, 3)
    in_lock, width = random.choice([1, 2, 5, 12]), log_uniform(random, 0.1, 0.8)
    count = max(6, int(log_uniform(random, 200, 9000) * min(1, 30 / length) / in_lock))
    starts, outwards = roots(random, solid, min(14, length / 3), count)
    lean = random.normal(0, 0.8) + noise(random, SIDE, 70)[*starts.astype(int).T] * 0.4
    angles = outwards + lean + random.normal(0, log_uniform(random, 0.05, 0.7), count)
    locks = walks(random, starts, angles, length, curl).repeat(in_lock, 0)
    along = np.linspace(0, 1, locks.shape[1])[:, None]
    spread = random.normal(0, log_uniform(random, 0.5, 2 + length / 15), (2, len(locks), 1, 2))
    paths = random.permutation(locks + spread[0] * (1 - along) + spread[1] * along)
    # Each layer's strands are shorter than the last's, so that the hair thins towards its tips.
    layers = zip(np.array_split(paths, 6), (14, 12, 11, 9, 8, 6), strict=True)
    return [
        lines(some[:, :steps], width * random.uniform(0.6, 1.4)) * random.uniform(0.55, 1)
        for some, steps in layers
    ]


def limbs(random: Random, solid: Map) -> list[Map]:
    """Layers of stalks, spokes and straps, at times with leaves along them."""
    layers = []
    for _ in range(3):
        starts, outwards = roots(random, solid, 4, int(random.integers(2, 12)))
        angles = outwards + random.normal(0, 0.5, len(starts))
        stalks = walks(
            random, starts, angles, random.uniform(20, 140), log_uniform(random, 0.02, 2)
        )
        layers.append(lines(stalks, log_uniform(random, 1, 12)))
        if random.random() < 0.4:
            joints = stalks.reshape(-1, 2).repeat(2, 0)
            sides = angles.repeat(2 * stalks.shape[1]) + np.resize([0.9, -0.9], len(joints))
            leaves = walks(random, joints, sides, random.uniform(6, 35), 0.4)
            width = log_uniform(random, 1, 5)
            layers += [lines(leaves, width / 2), lines(leaves[:, :9], width)]
    return layers


def drawn(random: Random) -> Shape:
    alpha = body(random)
    solid = resized(alpha, SIDE, cv2.INTER_AREA)
    if random.random() < 0.2:
        gaps = noise(random, SIDE * FINE, log_uniform(random, 8, 50)) > random.uniform(0.5, 1.5)
        alpha *= ~(gaps & (noise(random, SIDE * FINE, 200) > 0))
    layers = limbs(random, solid) if random.random() < 0.16 else []
    for _ in range(random.choice([0, 1, 2], p=[0.4, 0.35, 0.25])):
        layers += hair(random, solid)
    shade, strands, variety = alpha.copy(), np.zeros_like(alpha), random.uniform(0.02, 0.3)
    for cover in layers:
        for image, value in [(alpha, 1), (strands, 1), (shade, random.lognormal(0, variety))]:
            image += cover * (value - image)

    focus = (noise(random, SIDE, 200) * 0.7 + 0.5).clip(0, 1)
    sigmas = [log_uniform(random, 0.3, most) for most in (0.9, 3.5 if random.random() < 0.3 else 1)]

    def final(fine: Map) -> Map:
        near, far = (blurred(resized(fine, SIDE, cv2.INTER_AREA), sigma) for sigma in sigmas)
        return near + (far - near) * focus

    alpha = final(alpha).clip(0, 1)
    return Shape(alpha, (final(shade) + 1e-3) / (alpha + 1e-3), final(strands))
