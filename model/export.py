"""Writes the trained network and segment cost as the file that the crate reads.

Weights become 8-bit integers with a scale for each output channel. Activations are 16-bit,
each tensor with a unit that leaves four times the largest value seen in a sample of crops.
"""

import json
from collections.abc import Iterable
from pathlib import Path

import torch
import torch.nn.functional as F
from contrast import MOST_GAIN
from crops import Crops
from layers import Graph
from network import MEAN, Network
from prompts import MARK_RADIUS, PROMPT_UNIT, REACHES
from rounding import few_bits, measured, rounded
from safetensors.torch import save_file
from student import Student
from torch import Tensor

FILE_VERSION = 2
# The size of the rounding steps. Each doubling takes about one bit from every weight.
COARSENESS = 2.4e-6
OUTPUT_UNIT = 1 / 512


class Numbered:
    """A graph's tensors as a file numbers them: first the inputs, and then each layer's output."""

    def __init__(self, graph: Graph, inputs: list[int], units: dict[int, float]) -> None:
        self.graph, self.units = graph, units
        self.numbers = {index: number for number, index in enumerate([*inputs, *graph.layers])}

    def tensors(self, index: int, kernel: Tensor, steps: Tensor, bias: Tensor) -> dict[str, Tensor]:
        """A layer's part of the file. Its kernel is in `steps`, and its bias in its own unit."""
        grid = self.units[index] / self.units[self.graph.layers[index].wiring.source]
        name = f"network.{list(self.graph.layers).index(index)}"
        return {
            f"{name}.weights": kernel.permute(0, 2, 3, 1).to("cpu", torch.int8).contiguous(),
            f"{name}.affine": torch.stack([few_bits(steps / grid, 10), bias]).cpu(),
        }

    def layers(self) -> list[dict[str, object]]:
        described: list[dict[str, object]] = []
        for index, layer in self.graph.layers.items():
            addend = layer.wiring.addend
            share = 0 if addend is None else self.units[addend] / self.units[index]
            described.append(
                {
                    "source": self.numbers[layer.wiring.source],
                    "stride": layer.wiring.stride,
                    "relu": layer.wiring.relu,
                    "addend": None if addend is None else self.numbers[addend],
                    "addendScale": float(f"{share:.5g}"),
                }
            )
        return described


class Export:
    """A network in the file's terms."""

    def __init__(self, student: Student, batches: Iterable[Crops]) -> None:
        self.network: Network = student.network
        net = self.network
        self.statistics, peaks = measured(student, batches)
        self.outputs = {
            name: getattr(net, name)
            for name in ("contours", "embedding", "keys", "mask", "relatives")
        }
        self.units = {index: peak.item() / 8192 for index, peak in peaks.items()}
        self.units |= {net.picture: 1, net.marks: PROMPT_UNIT, net.likeness: PROMPT_UNIT}
        self.units |= dict.fromkeys(self.outputs.values(), OUTPUT_UNIT)
        self.file = Numbered(net, [net.picture, net.marks, net.likeness], self.units)

    @torch.no_grad()
    def tensors(self, coarseness: float = COARSENESS) -> dict[str, Tensor]:
        """The layers' tensors. The network's kernels become the rounded ones."""
        net = self.network
        tensors: dict[str, Tensor] = {}
        for index, layer in net.layers.items():
            source, unit = layer.wiring.source, self.units[index]
            grid = unit / self.units[source]
            kernel, bias = layer.kernel_and_bias()
            if source == net.picture:
                # The runtime feeds bytes less their mean, with alpha as a channel of no weight.
                per_byte = kernel / (255 * net.std)
                steps = per_byte.abs().amax((1, 2, 3)) / 127
                integers = (per_byte / steps[:, None, None, None]).round()
                kernel = integers * steps[:, None, None, None] * 255 * net.std
                integers = F.pad(integers, (0, 0, 0, 0, 0, 1))
            else:
                seen = self.statistics[index]
                integers, steps, bias = rounded(kernel, bias, seen, coarseness, grid)
                kernel = integers.float() * steps[:, None, None, None]
            biases = (bias / (4 * unit)).round() * 4
            net.kernels[index] = kernel, biases * unit
            tensors |= self.file.tensors(index, integers, steps, biases)
        return tensors

    def description(self, cost_features: list[str]) -> str:
        """What `src/model/file.rs` reads from the file's metadata."""
        described = {
            "version": FILE_VERSION,
            "mostGain": MOST_GAIN,
            "mean": MEAN,
            "layers": self.file.layers(),
            "outputs": {
                name: {"tensor": self.file.numbers[index], "unit": self.units[index]}
                for name, index in self.outputs.items()
            },
            "markRadius": MARK_RADIUS,
            "reaches": REACHES,
            "costFeatures": cost_features,
        }
        return json.dumps(described, separators=(",", ":"))

    def write(self, path: Path, cost_features: list[str], cost: list[Tensor]) -> None:
        matrices = {f"cost.{number}": matrix for number, matrix in enumerate(cost)}
        save_file(self.tensors() | matrices, path, {"cmmh": self.description(cost_features)})
