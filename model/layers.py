"""Networks as the runtime sees them: a list of layers, each `relu?(convolve(source) + addend?)`.

So the runtime needs only one dense and one depthwise kernel. Tensors are known by their index.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from depthwise import depthwise
from torch import Tensor, nn

Tensors = dict[int, Tensor]


@dataclass(frozen=True)
class Wiring:
    source: int
    relu: bool = True
    addend: int | None = None
    stride: int = 1


def root_mean_square(weight: Tensor) -> Tensor:
    return weight.square().mean((1, 2, 3), keepdim=True).sqrt().clamp(min=1e-12)


def doubled_to(coarse: Tensor, fine: Tensor) -> Tensor:
    """Brings `coarse` to the size of `fine`: sample i lands on 2i, with means in between."""
    if coarse.shape[2:] == fine.shape[2:]:
        return coarse
    rows, columns = fine.shape[2:]
    size = (2 * coarse.shape[2] - 1, 2 * coarse.shape[3] - 1)
    doubled = F.interpolate(coarse, size, mode="bilinear", align_corners=True)
    if size == (rows, columns):
        return doubled
    return F.pad(doubled, (0, columns - size[1], 0, rows - size[0]), mode="replicate")


class Layer(nn.Module):
    """A convolution. Each channel's weights are kept at a size of 1, beside a learned gain, and
    act on their inputs less the inputs' first means.

    That stands in for batch normalisation: a step of one size always has about the same effect.
    """

    def __init__(self, kernel: Tensor, bias: Tensor, wiring: Wiring, pretrained: bool) -> None:
        super().__init__()
        self.wiring, self.pretrained = wiring, pretrained
        self.is_depthwise = kernel.shape[1] == 1
        self.weight = nn.Parameter(kernel / root_mean_square(kernel))
        self.log_gain = nn.Parameter(root_mean_square(kernel).log())
        self.bias = nn.Parameter(bias.clone())
        means = (len(kernel), 1) if self.is_depthwise else (1, kernel.shape[1])
        self.input_means = nn.Buffer(torch.zeros(*means, 1, 1))

    def kernel_and_bias(self, dtype: torch.dtype = torch.float32) -> tuple[Tensor, Tensor]:
        kernel = self.weight * self.log_gain.exp()
        bias = self.bias - (kernel * self.input_means).sum((1, 2, 3))
        return kernel.to(dtype, memory_format=torch.channels_last), bias.to(dtype)

    def convolve(self, source: Tensor, kernel: Tensor, bias: Tensor) -> Tensor:
        if self.is_depthwise:
            return depthwise(source, kernel, bias, self.wiring.stride)
        return F.conv2d(source, kernel, bias, self.wiring.stride, kernel.shape[-1] // 2)

    def forward(self, tensors: Tensors, kernel: Tensor, bias: Tensor) -> Tensor:
        out = self.convolve(tensors[self.wiring.source], kernel, bias)
        if self.wiring.addend is not None:
            out = out.add_(doubled_to(tensors[self.wiring.addend], out))
        return out.relu_() if self.wiring.relu else out


class Graph(nn.Module):
    """Inputs and layers, numbered in one sequence."""

    def __init__(self) -> None:
        super().__init__()
        self.channels: list[int] = []
        self.layers: dict[int, Layer] = {}
        self.first_sizes: dict[int, float] = {}
        self.kernels: dict[int, tuple[Tensor, Tensor]] = {}

    def add_input(self, channels: int) -> int:
        self.channels.append(channels)
        return len(self.channels) - 1

    def add_layer(self, layer: Layer) -> int:
        index = self.add_input(len(layer.bias))
        self.layers[index] = layer
        self.add_module(str(index), layer)
        return index

    def conv(
        self,
        source: int,
        channels: int | None,
        size: int = 1,
        *,
        relu: bool = True,
        addend: int | None = None,
        stride: int = 1,
        first_size: float = 0.7,
    ) -> int:
        """Adds an untrained layer. Without a number of channels, it is depthwise."""
        inputs = self.channels[source]
        kernel = torch.randn(channels or inputs, inputs if channels else 1, size, size)
        wiring = Wiring(source, relu, addend, stride)
        index = self.add_layer(Layer(kernel, torch.zeros(len(kernel)), wiring, pretrained=False))
        self.first_sizes[index] = first_size
        return index

    def project(self, source: int, channels: int, addend: int | None = None) -> int:
        return self.conv(source, channels, relu=False, addend=addend)

    def block(self, source: int, width: int) -> int:
        """A residual block that widens each cell, looks 5×5 cells around, and narrows again."""
        wide = self.conv(self.conv(source, width), None, 5)
        return self.conv(wide, self.channels[source], relu=False, addend=source, first_size=0.3)

    @torch.no_grad()
    def take(self, kernels: dict[int, tuple[Tensor, Tensor]]) -> None:
        """Gives some layers a trained kernel and bias, which `even_out` will leave as they are."""
        for index, (kernel, bias) in kernels.items():
            layer = self.layers[index]
            layer.load_state_dict(Layer(kernel, bias, layer.wiring, layer.pretrained).state_dict())
            self.first_sizes.pop(index, None)

    def prepare(self, dtype: torch.dtype = torch.float32) -> None:
        """Computes the kernels from the weights. Call it whenever those have changed."""
        self.kernels.clear()
        for index, layer in self.layers.items():
            self.kernels[index] = layer.kernel_and_bias(dtype)

    def run(self, tensors: Tensors, indices: Iterable[int]) -> Tensors:
        """The given tensors, and the outputs of the layers among `indices`."""
        tensors = dict(tensors)
        for index in filter(self.layers.__contains__, indices):
            tensors[index] = self.layers[index](tensors, *self.kernels[index])
        return tensors

    @torch.no_grad()
    def even_out(self, tensors: Tensors, indices: Iterable[int]) -> Tensors:
        """Like `run`, but first centres each layer, and brings an untrained one to its size."""
        for index in filter(self.layers.__contains__, indices):
            layer = self.layers[index]
            source = tensors[layer.wiring.source]
            layer.input_means.copy_(source.mean((0, 2, 3)).view_as(layer.input_means))
            if index not in self.first_sizes:
                layer.bias += layer.bias - layer.kernel_and_bias()[1]
            else:
                sums = layer.convolve(source, *layer.kernel_and_bias())
                layer.log_gain += (self.first_sizes[index] / sums.std()).log()
            tensors[index] = layer(tensors, *layer.kernel_and_bias())
        return tensors
