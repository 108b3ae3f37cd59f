"""The network with the heads that only training needs, and all its losses on a batch."""

from pathlib import Path

import torch
import user
from crops import Crops
from distil import COMPONENTS, Teacher
from losses import (
    contour_loss,
    distillation_loss,
    embedding_loss,
    mask_loss,
    overlap,
    relatives_loss,
)
from network import SEMANTIC, Network, pixel_logits
from pictures import DEVICE
from prompts import Prompts
from restore import restore
from torch import Tensor, nn

LOSS_WEIGHTS = {"contours": 1, "embedding": 0.2, "features": 0.06, "masks": 0.1, "relatives": 0.012}
# One crop in six is distilled, because the teacher takes longer than the network.
DISTILLED = slice(None, None, 6)


def first_prompts(crops: Crops) -> Prompts:
    return user.first_prompts(crops.wanted[:, ::2, ::2].float(), crops.labels[:, -1, ::2, ::2])


class Student(nn.Module):
    def __init__(self, sample: Crops, teacher: Teacher, start: Path | None) -> None:
        """It begins from the weights file `start`, or else from a pretrained backbone alone."""
        super().__init__()
        self.teacher = teacher
        self.network = Network(sample.pictures.cpu()).to(DEVICE)
        if start:
            restore(self.network, start)
        self.network.initialise(sample.pictures, first_prompts(sample))
        self.basis = nn.Buffer(teacher.basis(sample.pictures))
        self.to_teacher = nn.Linear(SEMANTIC, COMPONENTS, device=DEVICE)
        nn.init.zeros_(self.to_teacher.weight)
        self.line = nn.Parameter(torch.tensor([1.0, 0.5], device=DEVICE))

    def heads(self) -> list[nn.Parameter]:
        return [self.line, *self.to_teacher.parameters()]

    def forward(self, crops: Crops) -> dict[str, Tensor]:
        """Each of `LOSS_WEIGHTS`, and the IoU after each round of clicks."""
        net, size = self.network, crops.wanted.shape
        net.prepare(torch.bfloat16)
        encoded = net.encode(crops.pictures)
        mimic = self.to_teacher(encoded[net.semantic][DISTILLED].permute(0, 2, 3, 1).float())
        features = self.teacher.features(crops.pictures[DISTILLED]) @ self.basis
        # Enlarged labels have steps in their borders.
        trust = (1.5 / crops.zooms).clamp(max=1) ** 2
        figures = {
            "contours": trust
            * contour_loss(pixel_logits(encoded[net.contours], size), crops.labels),
            "embedding": embedding_loss(encoded[net.embedding], crops.labels, self.line),
            "features": distillation_loss(mimic.permute(0, 3, 1, 2), features.permute(0, 3, 1, 2)),
        }

        wanted, prompts, losses = crops.wanted.float(), first_prompts(crops), []
        for number in range(1, user.ROUNDS + 1):
            decoded = net.decode(encoded, prompts)
            logits = pixel_logits(decoded[net.mask], size)
            losses.append(mask_loss(logits, wanted, prompts))
            mask = (logits.detach()[:, ::2, ::2] > 0).float()
            figures[f"IoU {number}"] = overlap(mask, wanted[:, ::2, ::2])
            if number < user.ROUNDS:
                prompts = user.next_prompts(prompts, mask, wanted[:, ::2, ::2], number)
        figures["masks"] = torch.stack(losses)
        figures["relatives"] = relatives_loss(decoded[net.relatives], crops, prompts)
        return {name: values.mean() for name, values in figures.items()}
