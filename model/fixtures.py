"""Writes PyTorch's outputs on some samples, which the crate's tests compare with their own."""

import json
from pathlib import Path

import torch
from contrast import stretched
from network import Network, pixel_logits
from pictures import DEVICE, read_picture
from PIL import Image
from prompts import Prompts
from torch import Tensor

FOLDER = Path(__file__).parent.parent / "tests/fixtures"


def write_levels(name: str, values: Tensor) -> None:
    """Values in 0–1 as a grey PNG."""
    Image.fromarray((values * 255).round().byte().cpu().numpy()).save(FOLDER / f"{name}.png")


def cost_samples(matrices: list[Tensor]) -> list[tuple[list[float], float]]:
    """Some rows of features, each with the cost's output."""
    generator = torch.Generator().manual_seed(0)
    values = rows = torch.randint(100, (12, len(matrices[0]) - 1), generator=generator) / 100
    for matrix in matrices:
        values = matrix[0] + values.relu() @ matrix[1:]
    return [
        ([round(feature, 2) for feature in row], round(output, 5))
        for row, output in zip(rows.tolist(), values[:, 0].tolist(), strict=True)
    ]


def sample_prompts(rows: int, columns: int) -> Prompts:
    """As in the test in `src/model/network.rs`."""
    mask = torch.zeros(1, (rows + 1) // 2, (columns + 1) // 2, device=DEVICE)
    mask[:, 10:30, 15:35] = 1
    lists = [[[40, 30], [12.5, 60], [75, 50]], [1, -1, 1], [0, 0, 1], [8, 6, 90, 70]]
    points, signs, newest, box = (torch.tensor([part], device=DEVICE).float() for part in lists)
    return Prompts(points, signs, newest, box, mask)


@torch.no_grad()
def write_fixtures(network: Network, cost: list[Tensor]) -> None:
    """The network's kernels must be the rounded ones."""
    (FOLDER / "cost-outputs.json").write_text(json.dumps(cost_samples(cost)))
    picture = stretched(read_picture(FOLDER / "network-input.png")[None].to(DEVICE)) / 255
    tensors = network.decode(network.encode(picture), sample_prompts(*picture.shape[2:]))
    for name, index in [("network-output", network.contours), ("network-answer", network.mask)]:
        write_levels(name, pixel_logits(tensors[index], picture.shape)[0].sigmoid())
