"""Random numbers for a whole batch at once, made on the device that trains."""

import math

import torch
from pictures import DEVICE
from torch import Tensor


def uniform(low: float, high: float, *shape: int) -> Tensor:
    return torch.empty(shape, device=DEVICE).uniform_(low, high)


def log_uniform(low: float, high: float, *shape: int) -> Tensor:
    return uniform(math.log(low), math.log(high), *shape).exp_()


def happens(probability: float | Tensor, *shape: int) -> Tensor:
    return uniform(0, 1, *shape) < probability


def weighted_choice(weights: Tensor, count: int) -> Tensor:
    """Indices drawn by weight along the last axis, with replacement."""
    totals = weights.cumsum(-1)
    drawn = uniform(0, 1, *weights.shape[:-1], count) * totals[..., -1:]
    return torch.searchsorted(totals, drawn).clamp_(max=weights.shape[-1] - 1)
