"""Rounds a trained network's weights to small integers, which compress well, at little loss.

Two things keep the loss small. A channel gets finer steps the more the losses depend on it. And
each weight's rounding error is made up for by the weights not yet rounded, as in GPTQ (Frantar et
al., 2022).
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from crops import Crops
from layers import Layer, Tensors
from student import LOSS_WEIGHTS, Student, first_prompts
from torch import Tensor

# The share of its variance that each input is taken to have of its own.
DAMPING = 0.01
SAMPLED_CELLS = 1500


@dataclass(frozen=True)
class Statistics:
    """What a sample of crops shows of one layer. Its G groups each have K inputs."""

    means: Tensor
    """G×K."""
    covariances: Tensor
    """G×K×K."""
    sensitivities: Tensor
    """For each output channel, the mean square of the losses' gradient in its kernel."""


def windows(layer: Layer, source: Tensor) -> Tensor:
    """G×K×N: the inputs of the kernel at some of its places."""
    size = layer.weight.shape[-1]
    every = F.unfold(source, size, padding=size // 2, stride=layer.wiring.stride)
    every = every.transpose(0, 1).flatten(1)
    some = every[:, torch.randperm(every.shape[1], device=every.device)[:SAMPLED_CELLS]]
    return some.unflatten(0, (-1, layer.weight[0].numel())).double()


def measured(student: Student, batches: Iterable[Crops]) -> tuple[dict[int, Statistics], Tensors]:
    """Each layer's statistics, and each tensor's largest value."""
    net = student.network
    samples: dict[int, list[tuple[Tensor, ...]]] = defaultdict(list)
    peaks: Tensors = {}
    for crops in batches:
        student.zero_grad()
        figures = student(crops)
        shipped = [w * figures[name] for name, w in LOSS_WEIGHTS.items() if name != "features"]
        torch.stack(shipped).sum().backward()
        with torch.no_grad():
            net.prepare()
            tensors = net.decode(net.encode(crops.pictures), first_prompts(crops))
            for index, tensor in tensors.items():
                peaks[index] = tensor.abs().max().maximum(peaks.get(index, tensor.min()))
            for index, layer in net.layers.items():
                assert layer.weight.grad is not None
                inputs = windows(layer, tensors[layer.wiring.source])
                gradient = (layer.weight.grad / layer.log_gain.exp()).square().mean((1, 2, 3))
                samples[index].append(
                    (inputs.mean(2), inputs @ inputs.mT / inputs.shape[2], gradient)
                )

    def statistics(some: list[tuple[Tensor, ...]]) -> Statistics:
        means, squares, gradients = (torch.stack(part).mean(0) for part in zip(*some, strict=True))
        return Statistics(means, squares - means[:, :, None] * means[:, None], gradients)

    return {index: statistics(some) for index, some in samples.items()}, peaks


def rounded(
    kernel: Tensor, bias: Tensor, seen: Statistics, coarseness: float, grid: float
) -> tuple[Tensor, Tensor, Tensor]:
    """The kernel's integers, each channel's step, and the bias that goes with them.

    A step is `grid` times a number of few bits, so that the steps compress too.
    """
    groups, inputs = seen.means.shape
    exact = kernel.reshape(groups, -1, inputs).double()
    variances = seen.covariances.diagonal(dim1=1, dim2=2)
    own = DAMPING * (variances + variances.mean(1, keepdim=True)) + 1e-9
    factor = torch.linalg.cholesky(
        torch.linalg.inv(seen.covariances + own.diag_embed()), upper=True
    )
    # The share of a rounding error that the later weights cannot make up for.
    left = (factor.diagonal(dim1=1, dim2=2) ** -2).mean(1) / (variances + own).mean(1)
    steps = coarseness / (seen.sensitivities.view(groups, -1) * left[:, None] + 1e-30).sqrt()
    largest = exact.abs().amax(2) + 1e-12
    steps = steps.clamp(largest / 100, largest / 2)
    steps = grid * few_bits(steps / grid, 2).double()

    weights, integers = exact.clone(), torch.zeros_like(exact)
    for i in range(inputs):
        integers[..., i] = (weights[..., i] / steps).round().clamp(-127, 127)
        error = (weights[..., i] - steps * integers[..., i]) / factor[:, i, i, None]
        weights[..., i:] -= error[..., None] * factor[:, None, i, i:]
    shift = ((exact - steps[..., None] * integers) * seen.means[:, None]).sum(2)
    return integers.view(kernel.shape), steps.flatten().float(), bias + shift.flatten().float()


def few_bits(values: Tensor, bits: int) -> Tensor:
    """Rounded to this many bits after the leading one."""
    mantissas, exponents = values.float().frexp()
    return torch.ldexp((mantissas * 2 ** (bits + 1)).round(), exponents - bits - 1)
