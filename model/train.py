"""Trains the contour network on the training split. Resumes from its checkpoint."""

import argparse
import math
import random
import time
from pathlib import Path

import torch
from augment import Crop, artwork, photograph
from bsds import training_split
from losses import contour_loss, distillation_loss, embedding_loss
from network import Network
from teacher import COMPONENTS
from torch import Tensor, nn

BATCH = 3
ARTWORK_SHARE = 0.04
LOSS_WEIGHTS = torch.tensor([1.0, 0.2, 0.08])
SAVE_EVERY = 250


class Student(nn.Module):
    """The network, with the heads that only training needs."""

    def __init__(self) -> None:
        super().__init__()
        self.network = Network()
        self.to_teacher = nn.Conv2d(64, COMPONENTS, 1)
        self.line = nn.Parameter(torch.tensor([1.0, 0.5]))

    def forward(self, crops: list[Crop]) -> Tensor:
        """The contour, embedding and distillation losses."""
        net = self.network
        tensors = net(torch.stack([crop.picture for crop in crops]))
        outputs = zip(
            crops,
            net.contour_logits(tensors),
            tensors[net.embedding],
            self.to_teacher(tensors[net.semantic]),
            strict=True,
        )
        losses = [
            torch.stack(
                [
                    contour_loss(logits, crop.labels),
                    embedding_loss(embedding, crop.labels, self.line),
                    distillation_loss(mimic, mimic if crop.teacher is None else crop.teacher),
                ]
            )
            for crop, logits, embedding, mimic in outputs
        ]
        return torch.stack(losses).mean(0)


def optimiser_for(student: Student) -> torch.optim.Optimizer:
    """Adam. A backbone kernel's step is in proportion to its size, as no batch norm evens it."""
    net = student.network
    net.layers[0].requires_grad_(False)
    backbone = net.layers[1 : net.backbone_depth]
    pretrained = {id(p) for layer in backbone for p in layer.parameters()}
    fresh = [p for p in student.parameters() if p.requires_grad and id(p) not in pretrained]
    groups = [
        {"params": fresh, "lr": 3e-3, "weight_decay": 0.02},
        {"params": [layer.bias for layer in backbone], "lr": 1.2e-3},
        *({"params": [layer.weight], "lr": 4e-3 * layer.weight.std().item()} for layer in backbone),
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0, fused=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bsds", type=Path)
    parser.add_argument("--runs", type=Path, default=Path("runs"))
    parser.add_argument("--steps", type=int, default=22_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    torch.manual_seed(args.seed)
    torch.set_flush_denormal(True)
    examples = training_split(args.bsds)
    teacher = torch.load(args.runs / "teacher.pt")
    student = Student()
    student.network.even_out_decoder(torch.stack([e.picture[:, :321, :321] for e in examples[:6]]))
    optimiser = optimiser_for(student)
    peaks = [group["lr"] for group in optimiser.param_groups]
    checkpoint, first = args.runs / "checkpoint.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        student.load_state_dict(saved["student"])
        optimiser.load_state_dict(saved["optimiser"])
        first = saved["step"]

    total, started = torch.zeros(3), time.time()
    for step in range(first, args.steps):
        random.seed(args.seed * args.steps + step)
        torch.manual_seed(random.getrandbits(32))
        rate = min(1, (step + 1) / 200) * (1 + math.cos(math.pi * step / args.steps)) / 2
        for group, peak in zip(optimiser.param_groups, peaks, strict=True):
            group["lr"] = peak * rate
        crops = [
            artwork() if random.random() < ARTWORK_SHARE else photograph(e, teacher[e.name])
            for e in random.sample(examples, BATCH)
        ]
        losses = student(crops)
        optimiser.zero_grad()
        (losses @ LOSS_WEIGHTS).backward()
        nn.utils.clip_grad_norm_(student.parameters(), 2.0, foreach=True)
        optimiser.step()
        total += losses.detach()
        if (step + 1) % SAVE_EVERY == 0 or step + 1 == args.steps:
            state = {"student": student.state_dict(), "optimiser": optimiser.state_dict()}
            partial = checkpoint.with_suffix(".partial")
            torch.save({**state, "step": step + 1}, partial)
            partial.replace(checkpoint)
            print(step + 1, total / SAVE_EVERY, f"{time.time() - started:.0f} s", flush=True)
            total.zero_()


if __name__ == "__main__":
    main()
