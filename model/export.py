"""Writes the trained network and segment cost as the file that the crate reads.

Weights become 8-bit integers with a scale for each output channel. Activations are 16-bit,
each tensor with a unit that leaves four times the largest value seen on the training split.
It also writes PyTorch's output on one sample, which the crate's tests compare with their own.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from bsds import read_picture, training_split
from network import STD, Network
from PIL import Image
from safetensors.torch import save_file
from torch import Tensor

HERE = Path(__file__).parent
OUTPUT_UNIT = 1 / 512
BLOCK = 8


def load_network(checkpoint: Path) -> Network:
    network = Network(pretrained=False)
    state = torch.load(checkpoint)["student"]
    prefix = "network."
    network.load_state_dict(
        {k.removeprefix(prefix): v for k, v in state.items() if k.startswith(prefix)}
    )
    return network


def activation_units(network: Network, pictures: list[Tensor]) -> list[float]:
    peaks = torch.tensor([[t.abs().max() for t in network(picture[None])] for picture in pictures])
    units: list[float] = (peaks.amax(0) / 8192).tolist()
    units[0] = 1
    units[network.logits] = units[network.embedding] = OUTPUT_UNIT
    return units


def quantised(network: Network, units: list[float]) -> dict[str, Tensor]:
    tensors, wiring, addend_scales = {}, [], []
    for index, layer in enumerate(network.layers):
        kernel, (source, addend) = layer.kernel(), (layer.wiring.source, layer.wiring.addend)
        if source == 0:
            # The runtime feeds RGBA bytes less their mean; alpha has no weight.
            kernel = F.pad(kernel / (255 * STD), (0, 0, 0, 0, 0, 1))
        spare = -len(kernel) % BLOCK
        kernel = F.pad(kernel, (0, 0, 0, 0, 0, 0, 0, spare)).permute(0, 2, 3, 1)
        step = kernel.abs().amax((1, 2, 3)).clamp(min=1e-12) / 127
        unit = units[index + 1]
        weights = (kernel / step[:, None, None, None]).round().to(torch.int8)
        affine = torch.stack([step * units[source], F.pad(layer.bias, (0, spare))]) / unit
        tensors[f"contours.{index}.weights"] = weights.contiguous()
        tensors[f"contours.{index}.affine"] = affine
        wiring.append([source, -1 if addend is None else addend, layer.stride, layer.wiring.relu])
        addend_scales.append(0 if addend is None else units[addend] / unit)
    tensors["contours.wiring"] = torch.tensor(wiring, dtype=torch.int32)
    tensors["contours.addend_scales"] = torch.tensor(addend_scales)
    return tensors


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bsds", type=Path)
    parser.add_argument("--runs", type=Path, default=Path("runs"))
    args = parser.parse_args()

    network = load_network(args.runs / "checkpoint.pt")
    units = activation_units(network, [e.picture for e in training_split(args.bsds)[::5]])
    # The segment cost is fitted on this network's contours, so the first export has none yet.
    fitted = args.runs / "cost.pt"
    cost = torch.load(fitted) if fitted.exists() else [torch.zeros(1, 32)]
    tensors = quantised(network, units) | {f"cost.{i}": matrix for i, matrix in enumerate(cost)}
    save_file(tensors, HERE / "weights.safetensors")

    fixtures = HERE.parent / "tests/fixtures"
    outputs = network(read_picture(fixtures / "network-input.png")[None])
    strength = (network.contour_logits(outputs)[0].sigmoid() * 255).round()
    Image.fromarray(strength.numpy().astype(np.uint8)).save(fixtures / "network-output.png")


if __name__ == "__main__":
    main()
