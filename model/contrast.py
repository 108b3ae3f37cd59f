"""The stretch of contrast that `src/model/contrast.rs` applies before the network."""

import torch
from torch import Tensor

CLIPPED_ONE_IN = 2000
MOST_GAIN = 12


def stretched(levels: Tensor, step: int = 1) -> Tensor:
    """A batch of pictures in 0–255, stretched to fill that range. It reads every `step`th pixel."""
    samples = levels[..., ::step, ::step].flatten(1).float()
    rank = samples.shape[1] // CLIPPED_ONE_IN + 1
    low, high = (
        torch.topk(samples, rank, largest=largest).values[:, -1, None, None, None]
        for largest in (False, True)
    )
    used = high - low
    span = used.clamp(min=255 / MOST_GAIN)
    # Where the gain is capped, the picture keeps its place between black and white.
    start = low - (span - used) * low / (255 - used).clamp(min=1)
    return ((levels - start) * (255 / span) + 0.5).floor_().clamp_(0, 255)
