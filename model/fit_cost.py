"""Fits the learned segment cost on what `examples/volumes.rs` wrote."""

import random
from dataclasses import dataclass
from pathlib import Path

import torch
from rounding import few_bits
from safetensors.torch import load_file
from torch import Tensor, nn

WIDTH = 32
LABEL_MAPS = 3
STEPS = 1500
VOI_SHARE = 0.1
TEMPERATURE = 0.03
NOISE = 0.1
BATCH = 8


@dataclass(frozen=True)
class Volume:
    """One picture's rows of features, and each atom's error and row in each layer."""

    features: Tensor
    errors: Tensor
    rows: Tensor
    atom_shares: Tensor


def atom_errors(members: Tensor, shared: Tensor) -> Tensor:
    """For each segment and atom, how wrong that segment is for the atom's pixels.

    It is one minus the overlap (IoU) with the labelled segment at each pixel, which follows
    covering, plus a share of that pixel's term in the variation of information.
    """
    overlaps = members @ shared.T
    ours, theirs = overlaps.sum(1, keepdim=True) / LABEL_MAPS, shared.sum(1)
    iou = overlaps / (ours + theirs - overlaps)
    bits = torch.log2(ours * theirs / (overlaps + 1) ** 2).clamp(max=6)
    return (1 - iou + VOI_SHARE * bits / 2) @ (shared / shared.sum(0))


def read_volumes(path: Path) -> list[Volume]:
    arrays = load_file(path)
    volumes = []
    for key in sorted({name.rsplit(".", 1)[0] for name in arrays}):
        features, rows = arrays[f"{key}.features"], arrays[f"{key}.rows"].long()
        shared = arrays[f"{key}.shared"].float()
        segments = arrays[f"{key}.segments"].long()
        # Numbers the segments of all layers in one sequence.
        counts = segments.amax(1, keepdim=True) + 1
        segments += counts.cumsum(0) - counts
        members = torch.zeros(int(counts.sum()), len(rows)).scatter_(0, segments, 1)
        errors = atom_errors(members, shared).gather(0, segments).T.contiguous()
        volumes.append(Volume(features, errors, rows, shared.sum(0) / shared.sum()))
    return volumes


def loss_of(costs: Tensor, volume: Volume) -> Tensor:
    """The error of what each atom would choose, plus a regression that keeps costs calibrated."""
    costs, errors = costs[volume.rows], volume.errors
    chosen = (torch.softmax(-costs / TEMPERATURE, 1) * errors).sum(1)
    miss = costs - errors
    return volume.atom_shares @ (chosen + 0.5 * (miss.var(1) + 0.2 * miss.square().mean(1)))


def fitted(volumes: list[Volume]) -> list[Tensor]:
    """Each layer's matrix: its bias, then a row for each input."""
    random.seed(0)
    torch.manual_seed(0)
    every = torch.cat([volume.features for volume in volumes])
    mean, spread = every.mean(0), every.std(0).clamp(min=0.05)
    layers = [nn.Linear(len(mean), WIDTH), nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 1)]
    model = nn.Sequential(layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2], nn.Sigmoid())
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=1.5)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, STEPS, pct_start=0.1)
    for _ in range(STEPS):
        batch = random.choices(volumes, k=BATCH)
        # One offset for a whole picture, so that the cost cannot learn which picture it is.
        features = [(v.features - mean) / spread + NOISE * torch.randn(len(mean)) for v in batch]
        costs = model(torch.cat(features))[:, 0].split([len(rows) for rows in features])
        optimiser.zero_grad()
        torch.stack([loss_of(*pair) for pair in zip(costs, batch, strict=True)]).mean().backward()
        optimiser.step()
        schedule.step()

    with torch.no_grad():
        layers[0].weight /= spread
        layers[0].bias -= layers[0].weight @ mean
        matrices = [torch.cat([layer.bias[None], layer.weight.T]) for layer in layers]
    return [nn.functional.pad(few_bits(m, 10), (0, WIDTH - m.shape[1])) for m in matrices]
