"""Writes the trained network and segment cost as the file that the crate reads.

Weights become 8-bit integers with a scale for each output channel. Activations are 16-bit,
each tensor with a unit that leaves four times the largest value seen on the training split.
It also writes PyTorch's outputs on some samples, which the crate's tests compare with their own.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from bsds import read_picture, training_split
from network import MEAN, STD, Network
from PIL import Image
from safetensors.torch import save_file
from torch import Tensor

HERE = Path(__file__).parent
OUTPUT_UNIT = 1 / 512
BLOCK = 8
FILE_VERSION = 1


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
    tensors = {}
    for index, layer in enumerate(network.layers):
        kernel, source = layer.kernel(), layer.wiring.source
        if source == 0:
            # The runtime feeds RGBA bytes less their mean; alpha has no weight.
            kernel = F.pad(kernel / (255 * STD), (0, 0, 0, 0, 0, 1))
        spare = -len(kernel) % BLOCK
        kernel = F.pad(kernel, (0, 0, 0, 0, 0, 0, 0, spare)).permute(0, 2, 3, 1)
        step = kernel.abs().amax((1, 2, 3)).clamp(min=1e-12) / 127
        unit = units[index + 1]
        weights = (kernel / step[:, None, None, None]).round().to(torch.int8)
        affine = torch.stack([step * units[source], F.pad(layer.bias, (0, spare))]) / unit
        tensors[f"network.{index}.weights"] = weights.contiguous()
        tensors[f"network.{index}.affine"] = affine
    return tensors


def description(network: Network, units: list[float], cost_features: list[str]) -> str:
    """What `src/model/file.rs` reads from the file's metadata."""
    layers = []
    for layer, unit in zip(network.layers, units[1:], strict=True):
        addend = layer.wiring.addend
        layers.append(
            {
                "source": layer.wiring.source,
                "stride": layer.stride,
                "relu": layer.wiring.relu,
                "addend": addend,
                "addendScale": 0.0 if addend is None else units[addend] / unit,
            }
        )
    outputs = {"contours": network.logits, "embedding": network.embedding}
    described = {
        "version": FILE_VERSION,
        "mostGain": 1,
        "mean": (255 * MEAN).round().int().flatten().tolist(),
        "layers": layers,
        "outputs": {name: {"tensor": i, "unit": units[i]} for name, i in outputs.items()},
        "costFeatures": cost_features,
    }
    return json.dumps(described, separators=(",", ":"))


def cost_samples(matrices: list[Tensor], inputs: int) -> list[tuple[list[float], float]]:
    """Some rows of features, each with the cost's output."""
    rows = torch.randint(100, (12, inputs), generator=torch.Generator().manual_seed(0)) / 100
    values = rows
    for matrix in matrices:
        values = matrix[0] + values.relu() @ matrix[1:]
    return [
        ([round(feature, 2) for feature in row], round(output, 5))
        for row, output in zip(rows.tolist(), values[:, 0].tolist(), strict=True)
    ]


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bsds", type=Path)
    parser.add_argument("--runs", type=Path, default=Path("runs"))
    parser.add_argument("--out", type=Path, default=HERE / "weights.safetensors")
    parser.add_argument("--fixtures", type=Path, default=HERE.parent / "tests/fixtures")
    args = parser.parse_args()

    network = load_network(args.runs / "checkpoint.pt")
    units = activation_units(network, [e.picture for e in training_split(args.bsds)[::5]])
    # The segment cost is fitted on this network's contours, so the first export has none yet.
    fitted = args.runs / "cost.pt"
    features = (args.runs / "features.txt").read_text().split()
    cost = torch.load(fitted) if fitted.exists() else [torch.zeros(1 + len(features), 32)]
    tensors = quantised(network, units) | {f"cost.{i}": matrix for i, matrix in enumerate(cost)}
    save_file(tensors, args.out, {"cmmh": description(network, units, features)})

    fixtures = args.fixtures
    (fixtures / "cost-outputs.json").write_text(json.dumps(cost_samples(cost, len(features))))
    outputs = network(read_picture(fixtures / "network-input.png")[None])
    strength = (network.contour_logits(outputs)[0].sigmoid() * 255).round()
    Image.fromarray(strength.numpy().astype(np.uint8)).save(fixtures / "network-output.png")


if __name__ == "__main__":
    main()
