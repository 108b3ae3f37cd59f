"""Muon (Jordan et al., 2024) for the dense kernels, and Adam for everything else."""

from collections import defaultdict

import torch
from layers import Layer, root_mean_square
from pictures import DEVICE
from torch import Tensor, nn

# The size of a step, for an untrained and for a pretrained layer. Weights are of size 1.
KERNEL_RATES = (0.008, 0.0012)
DEPTHWISE_RATES = (0.015, 0.003)
GAIN_AND_BIAS_RATES = (0.002, 0.0005)
MOMENTUM = 0.95


def orthogonalised(steps: Tensor) -> Tensor:
    """A batch of matrices with their singular values brought near 1, by Newton–Schulz steps."""
    if steps.shape[1] > steps.shape[2]:
        return orthogonalised(steps.mT).mT
    x = (steps / (steps.norm(dim=(1, 2), keepdim=True) + 1e-12)).bfloat16()
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(
            x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
        )
    return x


class Optimiser(nn.Module):
    """PyTorch's own Muon takes only matrices, and one at a time."""

    def __init__(self, layers: list[Layer], others: list[nn.Parameter]) -> None:
        super().__init__()
        self.layers = layers
        self.rate = torch.zeros((), device=DEVICE)
        by_rate = defaultdict(list, {GAIN_AND_BIAS_RATES[0]: others})
        by_shape = defaultdict(list)
        for layer in layers:
            by_rate[GAIN_AND_BIAS_RATES[layer.pretrained]] += [layer.log_gain, layer.bias]
            if layer.is_depthwise:
                by_rate[DEPTHWISE_RATES[layer.pretrained]].append(layer.weight)
            else:
                by_shape[layer.weight.flatten(1).shape].append(layer)
        self.alike = list(by_shape.values())
        for index, (shape, alike) in enumerate(by_shape.items()):
            self.register_buffer(str(index), torch.zeros(len(alike), *shape, device=DEVICE))
        self.peaks = list(by_rate)
        groups = [{"params": some, "lr": self.rate.clone()} for some in by_rate.values()]
        self.adam = torch.optim.Adam(groups, betas=(0.9, 0.99), fused=True, capturable=True)

    @torch.no_grad()
    def step(self) -> None:
        """Steps at `rate` times the peak rates."""
        for group, peak in zip(self.adam.param_groups, self.peaks, strict=True):
            group["lr"].copy_(self.rate * peak)
        self.adam.step()
        for alike, momenta in zip(self.alike, self.buffers(), strict=True):
            grads = [layer.weight.grad for layer in alike]
            stacked = torch.stack([grad.flatten(1) for grad in grads if grad is not None])
            steps = orthogonalised(stacked.lerp(momenta.lerp_(stacked, 1 - MOMENTUM), MOMENTUM))
            steps = steps.float() * (self.rate * max(steps.shape[1:]) ** 0.5)
            for layer, step in zip(alike, steps, strict=True):
                step = step.reshape(layer.weight.shape)
                layer.weight.sub_(step, alpha=KERNEL_RATES[layer.pretrained])
        for layer in self.layers:
            layer.weight.div_(root_mean_square(layer.weight))
