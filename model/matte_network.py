"""The matting network, and what it is told of a picture. `src/matting/` computes the same.

It works in two passes, first at half size. Before each, the colours of the object and of the
background are estimated at every pixel, from the alpha so far.
"""

import torch
import torch.nn.functional as F
from layers import Graph, Tensors, doubled_to
from pictures import DEVICE
from torch import Tensor

FEATURES = 16
# Alpha is a weighted sum of this many of the features, with weights that the network gives.
TERMS = 8
# How much a level of the pyramid trusts the next coarser one, beside its own pixels.
PRIOR = 0.1
# Colours that differ by much less than the root of this say nothing of alpha.
NOISE = 0.002
TENT = torch.tensor([1.0, 2.0, 1.0], device=DEVICE) / 4


def halved(maps: Tensor) -> Tensor:
    """Sample i is the smoothed sample 2i."""
    channels = maps.shape[1]
    kernel = torch.outer(TENT, TENT).expand(channels, 1, 3, 3)
    return F.conv2d(F.pad(maps, (1, 1, 1, 1), "replicate"), kernel, stride=2, groups=channels)


def softened(maps: Tensor, levels: int) -> Tensor:
    """Halved so many times, and doubled again."""
    return doubled_to(softened(halved(maps), levels - 1), maps) if levels else maps


def spread(sums: Tensor, skipped: int) -> Tensor:
    """Two colours at each pixel, from their weighted sums and weights: 8 channels in, 6 out.

    Where a colour has little weight, it comes from further away. The finest levels may be skipped.
    """
    if max(sums.shape[2:]) <= 2:
        coarser: Tensor | float = 0.5
        prior = 1e-6
    else:
        coarser, prior = doubled_to(spread(halved(sums), skipped - 1), sums), PRIOR
        if skipped > 0:
            return coarser
    weights = sums[:, [3, 3, 3, 7, 7, 7]]
    return (sums[:, [0, 1, 2, 4, 5, 6]] + prior * coarser) / (weights + prior)


def sides(pictures: Tensor, alphas: Tensor, trust: Tensor | float, skipped: int) -> Tensor:
    """The colours of the object and of the background, from the pixels that are nearly pure."""
    colours = F.pad(pictures, (0, 0, 0, 0, 0, 1), value=1) * trust
    return spread(torch.cat([colours * alphas**8, colours * (1 - alphas) ** 8], 1), skipped)


def features(pictures: Tensor, both: Tensor, alphas: Tensor, hints: Tensor) -> Tensor:
    """`hints` are the selection, the same much softened, and the doubt."""

    def dot(a: Tensor, b: Tensor) -> Tensor:
        return (a * b).sum(1, keepdim=True)

    front, back = both.chunk(2, 1)
    apart, from_back, from_front = front - back, pictures - back, pictures - front
    contrast = dot(apart, apart) + NOISE
    along = ((dot(from_back, apart) + NOISE * alphas) / contrast).clamp(-0.5, 1.5)
    to_back, to_front = dot(from_back, from_back).sqrt(), dot(from_front, from_front).sqrt()
    gain = 1 / (contrast.sqrt() + 0.1)
    selection, wide, doubt = hints.split(1, 1)
    maps = [
        torch.ones_like(along),
        2 * along - 1,
        2 * alphas - 1,
        (to_back - to_front) / (to_back + to_front + 0.01),
        from_back * gain,
        2 * selection - 1,
        from_front * gain,
        to_back / (to_back + 0.05),
        to_front / (to_front + 0.05),
        pictures[:, 1:2],
        2 * wide - 1,
        doubt,
    ]
    return torch.cat(maps, 1).clamp(-4, 4)


class MatteNetwork(Graph):
    def __init__(self) -> None:
        super().__init__()
        self.half_input = self.add_input(FEATURES)
        down2 = self.conv(self.half_input, 16, 3)
        down4 = self.block(self.conv(down2, 32, 3, stride=2), 48)
        down8 = self.conv(self.conv(down4, None, 3, relu=False, stride=2), 48)
        down8 = self.block(down8, 80)
        top = self.conv(self.conv(down8, None, 3, relu=False, stride=2), 48)
        top = self.block(self.block(top, 96), 96)
        top = self.block(self.project(down8, 48, top), 80)
        top = self.block(self.project(down4, 32, self.project(top, 32)), 48)
        top = self.conv(self.conv(down2, 16, addend=self.project(top, 16)), 16, 3)
        self.half_terms = self.conv(top, TERMS, relu=False, first_size=0.03)

        self.full_input = self.add_input(FEATURES)
        down1 = self.conv(self.full_input, 16, addend=self.project(top, 16))
        top = self.conv(self.conv(down1, 16, 3, stride=2, addend=top), 16, 3)
        top = self.conv(self.conv(down1, 8, 3, addend=self.project(top, 8)), 8, 3)
        direct = self.conv(down1, TERMS, relu=False, first_size=0.03)
        self.full_terms = self.conv(top, TERMS, relu=False, addend=direct, first_size=0.03)

    def forward(
        self, pictures: Tensor, selections: Tensor, doubts: Tensor, *, first: bool = False
    ) -> tuple[Tensor, Tensor, Tensors]:
        """Alpha at half size and at full size, not yet clamped, and every tensor.

        The `first` call scales the layers to their inputs.
        """
        tensors: Tensors = {}

        def alphas(source: int, terms: int, maps: Tensor) -> Tensor:
            dtype = torch.float32 if first else self.kernels[terms][0].dtype
            tensors[source] = maps.to(dtype).contiguous(memory_format=torch.channels_last)
            tensors.update(
                (self.even_out if first else self.run)(tensors, range(source, terms + 1))
            )
            weighted = (tensors[terms].float() * maps[:, :TERMS]).sum(1, keepdim=True)
            return weighted + (maps[:, 2:3] + 1) / 2

        small, (selection, doubt) = halved(pictures), map(halved, (selections, doubts))
        guess, wide = softened(selection, 2), softened(selection, 4)
        both = sides(small, guess, 1 - 0.97 * doubt, 2)
        maps = features(small, both, guess, torch.cat([selection, wide, doubt], 1))
        half = alphas(self.half_input, self.half_terms, maps)

        guess = half.detach().clamp(0, 1)
        enlarged = doubled_to(torch.cat([sides(small, guess, 1, 0), guess, wide], 1), pictures)
        both, guess, wide = enlarged.split([6, 1, 1], 1)
        maps = features(pictures, both, guess, torch.cat([selections, wide, doubts], 1))
        return half, alphas(self.full_input, self.full_terms, maps), tensors
