"""The contour network: a MobileNetV4 backbone under a thin top-down decoder.

Every layer is one operation, `relu?(convolve(source) + addend?)`, so the runtime needs one
dense and one depthwise kernel. Nothing pools globally, so a large picture can be tiled.
"""

from dataclasses import dataclass

import timm
import torch
import torch.nn.functional as F
from torch import Tensor, nn

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
MEAN = torch.tensor([124.0, 116.0, 104.0])[:, None, None] / 255
STD = torch.tensor([0.229, 0.224, 0.225])[:, None, None]
EMBEDDING = 16


@dataclass(frozen=True)
class Wiring:
    """Where a layer reads from. Tensor 0 is the picture; layer i writes tensor i + 1."""

    source: int
    relu: bool
    addend: int | None = None


class Layer(nn.Module):
    """A convolution with a gain for each channel, which holds a frozen batch norm."""

    def __init__(self, conv: nn.Conv2d, wiring: Wiring, norm: nn.BatchNorm2d | None) -> None:
        super().__init__()
        self.wiring = wiring
        self.stride, self.groups = conv.stride[0], conv.groups
        self.weight = nn.Parameter(conv.weight.detach().clone())
        gain, bias = torch.ones(conv.out_channels), torch.zeros(conv.out_channels)
        if norm is not None and norm.running_mean is not None and norm.running_var is not None:
            gain = norm.weight.detach() / (norm.running_var + norm.eps).sqrt()
            bias = norm.bias.detach() - norm.running_mean * gain
        self.gain = nn.Buffer(gain)
        self.bias = nn.Parameter(bias)

    def kernel(self) -> Tensor:
        return self.weight * self.gain[:, None, None, None]

    def forward(self, tensors: list[Tensor]) -> Tensor:
        padding = self.weight.shape[-1] // 2
        source = tensors[self.wiring.source]
        out = F.conv2d(source, self.kernel(), self.bias, self.stride, padding, 1, self.groups)
        if self.wiring.addend is not None:
            out = out.add_(doubled_to(tensors[self.wiring.addend], out))
        return out.relu_() if self.wiring.relu else out


def doubled_to(coarse: Tensor, fine: Tensor) -> Tensor:
    """Brings `coarse` to the size of `fine`: sample i lands on 2i, with means in between."""
    if coarse.shape == fine.shape:
        return coarse
    rows, columns = fine.shape[2:]
    size = (2 * coarse.shape[2] - 1, 2 * coarse.shape[3] - 1)
    doubled = F.interpolate(coarse, size, mode="bilinear", align_corners=True)
    if size == (rows, columns):
        return doubled
    return F.pad(doubled, (0, columns - size[1], 0, rows - size[0]), mode="replicate")


class Network(nn.Module):
    """Gives contour logits at full size and an embedding of objects at stride 8."""

    def __init__(self, pretrained: bool = True) -> None:
        super().__init__()
        self.layers: list[Layer] = []
        s2, s4, s8, s16, s32 = self._add_backbone(pretrained)
        self.backbone_depth = len(self.layers)

        top = self._add(s32, 64, 1, relu=False)
        top = self._add(s16, 64, 1, addend=top)
        self.semantic = self._add(self._add(top, 64, 5, relu=False, groups=64), 64, 1)
        top = self._add(s8, 32, 1, addend=self._add(self.semantic, 32, 1, relu=False))
        mid = self._add(top, 32, 3)
        coarse = self._add(self.semantic, EMBEDDING, 1, relu=False)
        self.embedding = self._add(mid, EMBEDDING, 1, relu=False, addend=coarse)
        top = self._add(s4, 16, 1, addend=self._add(mid, 16, 1, relu=False))
        top = self._add(top, 16, 3)
        top = self._add(s2, 8, 1, addend=self._add(top, 8, 1, relu=False))
        # Four logits for each cell of stride 2, one for each of its pixels.
        self.logits = self._add(self._add(top, 8, 3), 4, 3, relu=False)
        self.layers[-1].bias.data.fill_(-2.5)
        self.registered = nn.ModuleList(self.layers)

    def _push(self, layer: Layer) -> int:
        self.layers.append(layer)
        return len(self.layers)

    def _add(
        self,
        source: int,
        channels: int,
        size: int,
        relu: bool = True,
        addend: int | None = None,
        groups: int = 1,
    ) -> int:
        conv = nn.Conv2d(len(self.layers[source - 1].bias), channels, size, groups=groups)
        nn.init.kaiming_normal_(conv.weight)
        return self._push(Layer(conv, Wiring(source, relu, addend), None))

    def _add_backbone(self, pretrained: bool) -> list[int]:
        """Copies the backbone up to its second block of stride 32; gives each stride's output."""
        net = timm.create_model(BACKBONE, pretrained=pretrained)
        stages = net.get_submodule("blocks").children()
        blocks = [list(stage.children()) for stage in stages][:4]
        top, taps = 0, []
        for stage in [[nn.Sequential(net.conv_stem, net.bn1)], *blocks[:3], blocks[3][:2]]:
            for block in stage:
                convs = [m for m in block.modules() if isinstance(m, nn.Conv2d)]
                norms = [m for m in block.modules() if isinstance(m, nn.BatchNorm2d)]
                skip = top if getattr(block, "has_skip", False) else None
                for conv, norm in zip(convs, norms, strict=True):
                    addend = skip if conv is convs[-1] else None
                    wiring = Wiring(top, isinstance(norm.act, nn.ReLU), addend)
                    top = self._push(Layer(conv, wiring, norm))
            taps.append(top)
        return taps

    @torch.no_grad()
    def even_out_decoder(self, pictures: Tensor) -> None:
        """Sets the untrained decoder's gains so that every layer's output is of order 1."""
        for layer in self.layers[self.backbone_depth :]:
            source = self(pictures)[layer.wiring.source]
            layer.gain.fill_(0.6 / F.conv2d(source, layer.weight, groups=layer.groups).std())

    def forward(self, pictures: Tensor) -> list[Tensor]:
        """Every layer's output, for pictures in 0–1."""
        tensors = [((pictures - MEAN) / STD).contiguous(memory_format=torch.channels_last)]
        for layer in self.layers:
            tensors.append(layer(tensors))
        return tensors

    def contour_logits(self, tensors: list[Tensor]) -> Tensor:
        rows, columns = tensors[0].shape[2:]
        return F.pixel_shuffle(tensors[self.logits], 2)[:, 0, :rows, :columns]
