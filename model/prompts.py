"""What the click decoder is told: clicks, a box and the mask so far, drawn as maps.

`src/model/prompts.rs` draws the same maps.
"""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

MARK_CHANNELS = 4
MARK_RADIUS = 7.0
# What one step of the maps' integers stands for at run time.
PROMPT_UNIT = 1 / 4096
KEY_STRIDE = 8
KEY_LENGTH = 8
# For each group of keys, the distance in pixels at which a click's likeness has halved.
REACHES = (16, 32, 64, 128, 256, 512)
LIKENESS_CHANNELS = 4 * len(REACHES)


@dataclass(frozen=True)
class Prompts:
    """A batch of prompts. Places are in pixels, with the first pixel's middle at 0."""

    points: Tensor
    """B×N×2: x and y."""
    signs: Tensor
    """B×N: 1 on the object, −1 off it, and 0 for no click."""
    newest: Tensor
    """B×N: 1 for the click that the mask has yet to follow."""
    box: Tensor
    """B×4: left, top, right and bottom. An empty box is none."""
    mask: Tensor
    """B×H×W, at stride 2: 1 where the mask so far lies."""


def cell_places(rows: int, columns: int, stride: int, like: Tensor) -> tuple[Tensor, Tensor]:
    xs, ys = (stride * torch.arange(count, device=like.device) for count in (columns, rows))
    return xs, ys[:, None]


def squared_distances(points: Tensor, xs: Tensor, ys: Tensor) -> Tensor:
    """B×N×H×W, from each click to each cell."""
    return (xs - points[..., 0, None, None]) ** 2 + (ys - points[..., 1, None, None]) ** 2


def marks(prompts: Prompts) -> Tensor:
    """At stride 2: the mask, a spot on each positive click, one on each negative, and the box."""
    _, rows, columns = prompts.mask.shape
    xs, ys = cell_places(rows, columns, 2, prompts.mask)
    spots = 1 - squared_distances(prompts.points, xs, ys) / MARK_RADIUS**2
    signed = spots.relu_().mul_(prompts.signs[..., None, None])
    left, top, right, bottom = prompts.box.T[..., None, None]
    inside = (xs >= left) & (xs < right) & (ys >= top) & (ys < bottom)
    planes = [prompts.mask, signed.amax(1).relu(), -signed.amin(1).clamp(max=0), inside]
    return torch.stack(planes, -1).permute(0, 3, 1, 2)


def likeness(keys: Tensor, prompts: Prompts) -> Tensor:
    """At stride 8, for each group of keys: how like a cell is to the positive clicks, to the
    negative ones, to the newest one (with its sign), and to the mask's mean.
    """
    count, _, rows, columns = keys.shape
    keys = keys.float().reshape(count, len(REACHES), KEY_LENGTH, rows * columns)
    x, y = (prompts.points / KEY_STRIDE + 0.5).floor().long().unbind(2)
    cells = y.clamp(0, rows - 1) * columns + x.clamp(0, columns - 1)
    clicked = keys.gather(3, cells[:, None, None].expand(-1, len(REACHES), KEY_LENGTH, -1))
    mask = prompts.mask[:, :: KEY_STRIDE // 2, :: KEY_STRIDE // 2].reshape(count, 1, -1, 1)
    area = mask.sum(2, keepdim=True)
    queries = torch.cat([clicked, keys @ (mask / area.clamp(min=1))], 3)
    apart = (
        queries.square().sum(2)[..., None]
        + keys.square().sum(2)[:, :, None]
        - 2 * queries.mT @ keys
    ).relu()

    away = squared_distances(prompts.points, *cell_places(rows, columns, KEY_STRIDE, keys))
    away = F.pad(away.flatten(2), (0, 0, 0, 1))
    alike = (1 + apart + torch.stack([away / reach**2 for reach in REACHES], 1)).reciprocal()
    signed = alike[:, :, :-1] * prompts.signs[:, None, :, None]
    planes = [
        signed.max(2).values.relu(),
        -signed.min(2).values.clamp(max=0),
        (prompts.newest[:, None, None] @ signed)[:, :, 0],
        alike[:, :, -1] * (area[:, :, 0] > 0),
    ]
    return torch.stack(planes, 2).reshape(count, LIKENESS_CHANNELS, rows, columns)
