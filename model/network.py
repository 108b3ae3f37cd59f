"""The network: a backbone, a decoder of contours and an embedding, and a decoder of clicks.

Nothing in it pools globally, so it takes a picture of any size.
"""

import torch
import torch.nn.functional as F
from backbone import add_backbone
from layers import Graph, Tensors
from prompts import KEY_LENGTH, LIKENESS_CHANNELS, MARK_CHANNELS, REACHES, Prompts, likeness, marks
from torch import Tensor, nn

MEAN = (124, 116, 104)
STD = (0.229, 0.224, 0.225)
EMBEDDING = 16
SEMANTIC = 64


def pixel_logits(cells: Tensor, size: tuple[int, ...]) -> Tensor:
    """Spreads the four logits of each cell of stride 2 over its four pixels."""
    return F.pixel_shuffle(cells[:, :4], 2)[:, 0, : size[-2], : size[-1]].float()


class Network(Graph):
    """Layers before `marks` depend on the picture alone, and run once for many clicks."""

    def __init__(self, pictures: Tensor) -> None:
        """`pictures` is a sample, in 0–1, by which the backbone's stem is thinned."""
        super().__init__()
        self.mean = nn.Buffer(torch.tensor(MEAN)[:, None, None] / 255)
        self.std = nn.Buffer(torch.tensor(STD)[:, None, None])
        self.picture = self.add_input(3)
        s2, s4, s8, s16, s32 = add_backbone(self, self.picture, (pictures - self.mean) / self.std)

        # Top-down, with fewer channels at each finer stride. Nothing runs at full size.
        top16 = self.conv(s16, SEMANTIC, addend=self.project(s32, SEMANTIC))
        self.semantic = self.conv(self.conv(top16, None, 5, relu=False), SEMANTIC)
        top8 = self.conv(self.conv(s8, 32, addend=self.project(self.semantic, 32)), 32, 3)
        self.embedding = self.project(top8, EMBEDDING, self.project(self.semantic, EMBEDDING))
        top4 = self.conv(self.conv(s4, 16, addend=self.project(top8, 16)), 16, 3)
        top2 = self.conv(self.conv(s2, 8, addend=self.project(top4, 8)), 8, 3)
        self.contours = self.conv(top2, 8, 3, relu=False)

        # What the click decoder reads of the picture.
        width = KEY_LENGTH * len(REACHES)
        coarse_keys = self.conv(self.semantic, width, relu=False, first_size=0.25)
        self.keys = self.conv(top8, width, relu=False, addend=coarse_keys, first_size=0.25)
        self._add_click_decoder(
            self.project(s2, 8, self.project(top2, 8)),
            self.project(s4, 16, self.project(top4, 16)),
            self.project(s8, 48, self.project(top8, 48)),
            self.project(self.semantic, 64),
            self.project(s32, 96),
        )

    def _add_click_decoder(self, *picture: int) -> None:
        """A U-Net over the prompts, which adds the picture's features at each stride."""
        at2, at4, at8, at16, at32 = picture
        self.marks = self.add_input(MARK_CHANNELS)
        self.likeness = self.add_input(LIKENESS_CHANNELS)

        def halved(source: int) -> int:
            return self.conv(source, None, 3, relu=False, stride=2)

        down4 = self.conv(self.marks, 16, 3, stride=2, addend=at4)
        down8 = self.conv(down4, 48, 3, stride=2, addend=self.project(self.likeness, 48, at8))
        down8 = self.block(down8, 96)
        down16 = self.block(self.conv(halved(down8), 64, addend=at16), 160)
        top = self.conv(halved(down16), 96, addend=at32)
        top = self.block(self.block(self.block(top, 160), 160), 160)
        top = self.project(down16, 64, self.project(top, 64))
        top = self.block(self.block(top, 160), 160)
        top = self.project(down8, 48, self.project(top, 48))
        top = self.block(self.block(top, 96), 96)
        # Channel 0 is the next smaller object under the first click, and 1 the next larger.
        self.relatives = self.project(top, 8)
        top = self.conv(self.conv(down4, 24, addend=self.project(top, 24)), 16, 3)
        top4 = self.conv(top, 16, 3, addend=top)
        top = self.project(self.marks, 8, at2)
        top = self.conv(self.conv(top, 8, addend=self.project(top4, 8)), 8, 3)
        self.mask = self.conv(top, 8, 3, relu=False, addend=self.project(top4, 8))

    def _picture_input(self, pictures: Tensor, dtype: torch.dtype) -> Tensors:
        normalised = (pictures - self.mean) / self.std
        return {self.picture: normalised.to(dtype, memory_format=torch.channels_last)}

    def _prompt_inputs(self, encoded: Tensors, prompts: Prompts) -> Tensors:
        keys = encoded[self.keys]
        maps = {self.marks: marks(prompts), self.likeness: likeness(keys, prompts)}
        return encoded | {
            index: planes.to(keys.dtype).contiguous(memory_format=torch.channels_last)
            for index, planes in maps.items()
        }

    def encode(self, pictures: Tensor) -> Tensors:
        """Every tensor that depends on the pictures (in 0–1) alone."""
        dtype = self.kernels[self.contours][0].dtype
        return self.run(self._picture_input(pictures, dtype), range(self.marks))

    def decode(self, encoded: Tensors, prompts: Prompts) -> Tensors:
        """Every tensor."""
        return self.run(self._prompt_inputs(encoded, prompts), range(self.marks, self.mask + 1))

    def initialise(self, pictures: Tensor, prompts: Prompts) -> None:
        """Scales the untrained layers to a sample of their inputs."""
        encoded = self.even_out(self._picture_input(pictures, torch.float32), range(self.marks))
        self.even_out(self._prompt_inputs(encoded, prompts), range(self.marks, self.mask + 1))
        for output in self.first_sizes.keys() & {self.contours, self.mask, self.relatives}:
            self.layers[output].bias.data -= 2
