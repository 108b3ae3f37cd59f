"""Copies the first stages of a pretrained MobileNetV4 into a graph of layers."""

import timm
import torch
import torch.nn.functional as F
from layers import Graph, Layer, Wiring
from torch import Tensor, nn

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
LAST_STAGE_BLOCKS = 2
STEM_CHANNELS = 24


def folded(conv: nn.Conv2d, norm: nn.BatchNorm2d) -> tuple[Tensor, Tensor]:
    """The kernel and bias of a convolution followed by its batch norm."""
    fused = nn.utils.fuse_conv_bn_eval(conv, norm)
    assert fused.bias is not None
    return fused.weight.detach(), fused.bias.detach()


def thinned(
    stem: tuple[Tensor, Tensor], second: tuple[Tensor, Tensor], pictures: Tensor
) -> list[tuple[Tensor, Tensor]]:
    """Keeps the stem's most telling channels, from which the second layer infers the others.

    These two layers are a quarter of the backbone's work, and some of the stem's channels are idle.
    """
    values = F.conv2d(pictures, *stem, stride=2, padding=1).relu()
    values = values.transpose(0, 1).flatten(1).double()
    mean, covariance = values.mean(1), values.cov()
    importance = second[0].square().sum((0, 2, 3))
    kept, left = [], covariance
    for _ in range(STEM_CHANNELS):
        explained = (left.square() * importance).sum(1) / (left.diag() + 1e-9)
        kept.append(best := int(explained.argmax()))
        left = left - left[:, best].outer(left[best]) / left[best, best]
    mix = torch.linalg.solve(covariance[kept][:, kept], covariance[kept]).T
    offsets = (mean - mix @ mean[kept]).float()
    kernel = torch.einsum("oiyx,ik->okyx", second[0], mix.float())
    return [(stem[0][kept], stem[1][kept]), (kernel, second[1] + second[0].sum((2, 3)) @ offsets)]


def add_backbone(graph: Graph, source: int, pictures: Tensor) -> list[int]:
    """Gives the tensors of strides 2 to 32. `pictures` is a sample of the inputs."""
    net = timm.create_model(BACKBONE, pretrained=True).eval()
    blocks = [list(stage.children()) for stage in net.get_submodule("blocks").children()]
    stem = nn.Sequential(net.get_submodule("conv_stem"), net.get_submodule("bn1"))
    stages = [[stem], *blocks[:3], blocks[3][:LAST_STAGE_BLOCKS]]

    def pairs(block: nn.Module) -> list[tuple[nn.Conv2d, nn.BatchNorm2d]]:
        convs = [m for m in block.modules() if isinstance(m, nn.Conv2d)]
        norms = [m for m in block.modules() if isinstance(m, nn.BatchNorm2d)]
        return list(zip(convs, norms, strict=True))

    kernels = [folded(*pair) for stage in stages for block in stage for pair in pairs(block)]
    kernels[:2] = thinned(kernels[0], kernels[1], pictures)
    taps = []
    for stage in stages:
        for block in stage:
            skip = source if getattr(block, "has_skip", False) else None
            for left, (conv, norm) in enumerate(pairs(block), 1 - len(pairs(block))):
                relu, addend = isinstance(norm.act, nn.ReLU), None if left else skip
                wiring = Wiring(source, relu, addend, conv.stride[0])
                source = graph.add_layer(Layer(*kernels.pop(0), wiring, pretrained=True))
        taps.append(source)
    return taps
