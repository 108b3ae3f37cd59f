"""What the network is asked to predict. Each loss gives one value for each crop."""

import torch
import torch.nn.functional as F
from chance import weighted_choice
from crops import LABEL_ROOM, PASTED_SHARES, RELATIVE_STRIDE, Crops
from prompts import Prompts
from torch import Tensor

POINTS = 320
EMBEDDING_STRIDE = 8


def contour_target(labels: Tensor) -> Tensor:
    """The mean over the label maps of 1 on both sides of a border and 0.5 one pixel further out."""

    def on_both_sides(down: Tensor, across: Tensor) -> Tensor:
        vertical = F.pad(down, (0, 0, 1, 0)) | F.pad(down, (0, 0, 0, 1))
        return vertical | F.pad(across, (1, 0)) | F.pad(across, (0, 1))

    border = on_both_sides(
        labels[:, :, 1:] != labels[:, :, :-1], labels[..., 1:] != labels[..., :-1]
    )
    near = on_both_sides(border[:, :, 1:] | border[:, :, :-1], border[..., 1:] | border[..., :-1])
    return (border.byte() + near).sum(1, dtype=torch.uint8) / (2 * labels.shape[1])


def contour_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy, with borders weighted twice because they are rare."""
    target = contour_target(labels)
    return ((1 + target) * F.softplus(-logits) + (1 - target) * logits).mean((1, 2))


def embedding_loss(embedding: Tensor, labels: Tensor, line: Tensor) -> Tensor:
    """Two points' distance should tell what share of the label maps put them in one segment.

    `line` holds an offset and the weight of the distance in the picture, which is given
    for free so that the embedding need not encode position.
    """
    count, channels, rows, columns = embedding.shape
    owners = labels[..., ::EMBEDDING_STRIDE, ::EMBEDDING_STRIDE].flatten(2).long()
    # Small segments get more points than their area would give them.
    finest = owners[:, -1]
    areas = line.new_zeros(count, LABEL_ROOM * (len(PASTED_SHARES) + 1))
    areas = areas.scatter_add_(1, finest, line.new_ones(finest.shape)).gather(1, finest)
    chosen = weighted_choice(areas**-0.4, POINTS)[:, None]
    points = embedding.float().flatten(2).gather(2, chosen.expand(-1, channels, -1))
    owners = owners.gather(2, chosen.expand(-1, owners.shape[1], -1))
    same = (owners[..., None] == owners[:, :, None]).sum(1, dtype=torch.uint8) / owners.shape[1]

    def distances(points: Tensor) -> Tensor:
        squares = points.square().sum(1, keepdim=True)
        return ((squares + squares.mT - 2 * points.mT @ points).relu() + 0.01).sqrt()

    away = distances(torch.cat([chosen // columns, chosen % columns], 1).float()) / rows
    logits = 4 * line[0] - distances(points) - 4 * line[1] * away
    return F.binary_cross_entropy_with_logits(logits, same, reduction="none").mean((1, 2))


def distillation_loss(student: Tensor, teacher: Tensor) -> Tensor:
    """Squared error against the teacher's features, mostly in how they vary over the crop."""
    difference = student - teacher
    return (difference - 0.7 * difference.mean((2, 3), keepdim=True)).square().mean((1, 2, 3))


def overlap(found: Tensor, wanted: Tensor) -> Tensor:
    """Intersection over union. `found` may be soft."""
    shared = (found * wanted).sum((-2, -1))
    return (shared + 1) / (found.sum((-2, -1)) + wanted.sum((-2, -1)) - shared + 1)


def mask_loss(logits: Tensor, wanted: Tensor, prompts: Prompts) -> Tensor:
    """Soft IoU, a focal loss normalised as by Sofiiuk et al. (2021), and the clicks' own pixels."""
    errors = F.softplus(logits * (1 - 2 * wanted))
    found = logits.sigmoid()
    focus = (found.detach() - wanted).square()
    focal = (focus * errors).sum((1, 2)) / (focus.sum((1, 2)) + 1)
    x, y = prompts.points.long().unbind(2)
    clicked = errors.flatten(1).gather(1, y * logits.shape[2] + x) * prompts.signs.abs()
    entropy = errors.sum((1, 2)) / (wanted.sum((1, 2)) + 0.05 * wanted[0].numel())
    return 1 - overlap(found, wanted) + 0.1 * focal + 0.5 * entropy + 0.05 * clicked.sum(1)


def relatives_loss(logits: Tensor, crops: Crops, prompts: Prompts) -> Tensor:
    """Given the target, its largest part under the first click, and the whole that holds it."""
    positive = prompts.signs > 0
    first = prompts.points.gather(1, positive.byte().argmax(1)[:, None, None].expand(-1, 1, 2))
    x, y = (first / RELATIVE_STRIDE + 0.5).long().unbind(2)
    under = crops.bits.flatten(1).gather(1, y * logits.shape[3] + x) * positive.any(1, True)
    parts = crops.relatives[:, :1] & under
    # Masks are in order of size, and `n & -n` is the lowest bit of n.
    chosen = torch.cat([parts & -parts, crops.relatives[:, 1:]], 1)
    wanted = (crops.bits[:, None] & chosen[..., None, None] != 0).float()
    logits = logits[:, :2].float()
    entropy = F.binary_cross_entropy_with_logits(logits, wanted, reduction="none").mean((2, 3))
    return ((1 - overlap(logits.sigmoid(), wanted) + entropy) * (chosen != 0)).sum(1)
