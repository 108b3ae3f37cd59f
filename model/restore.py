"""Reads a weights file back into a network, so that training can go on from it."""

import json
from pathlib import Path

import torch
from network import Network
from prompts import PROMPT_UNIT
from safetensors import safe_open
from safetensors.torch import load_file

# A file fixes the scale of its inputs and outputs alone. This keeps the other values near 1.
HIDDEN_UNIT = 1 / 1024


def restore(network: Network, path: Path) -> None:
    """The file must be of a network with the same layers."""
    with safe_open(path, "pt") as file:
        described = json.loads(file.metadata()["cmmh"])
    tensors, layers = load_file(path), described["layers"]
    if len(layers) != len(network.layers):
        raise SystemExit(f"{path} has other layers than model/network.py")

    units = dict.fromkeys(network.layers, HIDDEN_UNIT)
    units |= {network.picture: 1, network.marks: PROMPT_UNIT, network.likeness: PROMPT_UNIT}
    units |= {getattr(network, name): out["unit"] for name, out in described["outputs"].items()}
    for (index, layer), entry in zip(reversed(network.layers.items()), layers[::-1], strict=True):
        if layer.wiring.addend is not None:
            units[layer.wiring.addend] = units[index] * entry["addendScale"]

    kernels: dict[int, tuple[torch.Tensor, torch.Tensor]] = {}
    for number, (index, layer) in enumerate(network.layers.items()):
        scales, bias = tensors[f"network.{number}.affine"] * units[index]
        integers = tensors[f"network.{number}.weights"].permute(0, 3, 1, 2)
        kernel = integers * scales[:, None, None, None] / units[layer.wiring.source]
        if layer.wiring.source == network.picture:
            kernel = kernel[:, :3] * 255 * network.std.cpu()
        kernels[index] = kernel, bias
    network.take(kernels)
