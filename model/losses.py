"""What the network is asked to predict."""

import torch
import torch.nn.functional as F
from torch import Tensor

POINTS = 320


def _with_neighbours(mask: Tensor) -> Tensor:
    grown = mask.clone()
    grown[:, 1:] |= mask[:, :-1]
    grown[:, :-1] |= mask[:, 1:]
    grown[:, :, 1:] |= mask[:, :, :-1]
    grown[:, :, :-1] |= mask[:, :, 1:]
    return grown


def contour_target(labels: Tensor) -> Tensor:
    """The mean over humans of 1 on both sides of a border and 0.5 one pixel further out."""
    border = torch.zeros_like(labels, dtype=torch.bool)
    down, across = labels[:, 1:] != labels[:, :-1], labels[:, :, 1:] != labels[:, :, :-1]
    border[:, 1:] |= down
    border[:, :-1] |= down
    border[:, :, 1:] |= across
    border[:, :, :-1] |= across
    return (border.float() + _with_neighbours(border).float()).mean(0) / 2


def contour_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy, with borders weighted twice because they are rare."""
    target = contour_target(labels)
    return F.binary_cross_entropy_with_logits(logits, target, pos_weight=torch.tensor(2.0))


def embedding_loss(embedding: Tensor, labels: Tensor, line: Tensor) -> Tensor:
    """Two points' distance should tell what share of the humans put them in one segment.

    `line` holds an offset and the weight of the distance in the picture, which is given
    for free so that the embedding need not encode position.
    """
    rows, columns = embedding.shape[1:]
    chosen = torch.randperm(rows * columns)[:POINTS]
    points = embedding.flatten(1)[:, chosen].T
    owners = labels[:, ::8, ::8].flatten(1)[:, chosen]
    same = (owners[:, :, None] == owners[:, None]).float().mean(0)
    places = torch.stack([chosen // columns, chosen % columns], 1) / rows
    squares = points.square().sum(1)
    apart = ((squares[:, None] + squares - 2 * points @ points.T).clamp(min=0) + 0.01).sqrt()
    logits = 4 * line[0] - apart - 4 * line[1] * torch.cdist(places, places)
    return F.binary_cross_entropy_with_logits(logits, same)


def distillation_loss(student: Tensor, teacher: Tensor) -> Tensor:
    """Squared error against the teacher's features, both less their mean over the crop."""
    difference = student - teacher
    return (difference - difference.mean((1, 2), keepdim=True)).square().mean()
