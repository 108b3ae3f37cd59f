"""All examples in a few tensors, from which a whole batch of crops is cut at once."""

import numpy as np
import torch
import torch.nn.functional as F
from pictures import DEVICE, LONGEST_SIDE
from torch import Tensor

from examples import Example

# Bicubic sampling reads this far past a picture's edge.
BLEED = 2
PITCH = LONGEST_SIDE + 2 * BLEED


class Atlas:
    """The pictures stand one below another. The tables have a row for each target."""

    def __init__(self, kinds: list[tuple[list[Example], float]]) -> None:
        """Each kind of example comes with its share of the crops. The first is photographs."""
        examples = [example for some, _ in kinds for example in some]
        heights = [example.bits.shape[0] + 2 * BLEED for example in examples]
        tops = np.cumsum([0, *heights])
        shape = (int(tops[-1]) + PITCH, PITCH)
        self.pictures = torch.zeros(*shape, 3, dtype=torch.uint8, device=DEVICE)
        self.labels = torch.zeros(3, *shape, dtype=torch.int16, device=DEVICE)
        self.bits = torch.zeros(shape, dtype=torch.int64, device=DEVICE)
        for example, top in zip(examples, tops, strict=False):
            rows, columns = example.bits.shape
            padded = torch.from_numpy(example.picture).to(DEVICE)
            padded = F.pad(padded.float(), [BLEED] * 4, "replicate").permute(1, 2, 0)
            self.pictures[top : top + len(padded), : padded.shape[1]] = padded
            self.labels[:, top : top + rows, :columns] = torch.from_numpy(example.labels).to(DEVICE)
            self.bits[top : top + rows, :columns] = torch.from_numpy(example.bits).to(DEVICE)

        def table(rows: list[object], dtype: torch.dtype) -> Tensor:
            return torch.from_numpy(np.array(rows)).to(DEVICE, dtype)

        owners = [(e, top) for e, top in zip(examples, tops, strict=False) for _ in e.targets]
        targets = [target for example in examples for target in example.targets]
        self.tops = table([top for _, top in owners], torch.int64)
        self.sizes = table([example.bits.shape[::-1] for example, _ in owners], torch.float32)
        self.boxes = table([target.box for target in targets], torch.float32)
        self.sets = table([(t.bit, t.parts, t.whole, t.partner) for t in targets], torch.int64)
        weights = np.concatenate([share * self._weights(some) for some, share in kinds if some])
        self.weights = table(list(weights), torch.float32)
        photographed = sum(len(example.targets) for example in kinds[0][0])
        self.is_photograph = torch.arange(len(targets), device=DEVICE) < photographed
        is_object = table([target.is_object for target in targets], torch.bool)
        longest = (self.boxes[:, 2:] - self.boxes[:, :2]).amax(1)
        self.paste_weights = self.weights * (self.is_photograph & is_object & (longest > 40))

    @staticmethod
    def _weights(examples: list[Example]) -> np.ndarray:
        """A picture with more pixels and more to want in it has more to teach."""
        weights = []
        for example in examples:
            appeals = np.array([target.appeal for target in example.targets])
            weights.append(appeals / appeals.sum() * (example.bits.size * appeals.sum()) ** 0.5)
        every = np.concatenate(weights)
        return np.asarray(every / every.sum())

    def mirrored(self, targets: Tensor, places: Tensor) -> Tensor:
        """Folds places (B×H×W×2, from a picture's corner) into their pictures."""
        sizes = self.sizes[targets, None, None]
        return (sizes - (places.remainder(2 * sizes) - sizes).abs()).minimum(sizes - 1e-2)

    def colours_at(self, targets: Tensor, places: Tensor) -> Tensor:
        """B×3×H×W, in 0–1. Bicubic, because bilinear crops are blurrier than users' pictures."""
        rows = self.tops[targets, None] + torch.arange(PITCH, device=DEVICE)
        pictures = self.pictures[rows].permute(0, 3, 1, 2).float()
        grid = (places + BLEED) * (2 / PITCH) - 1
        return F.grid_sample(pictures, grid, "bicubic", "border", False).div_(255).clamp_(0, 1)

    def _indices(self, targets: Tensor, places: Tensor) -> Tensor:
        x, y = places.long().unbind(-1)
        return (y + self.tops[targets, None, None]) * PITCH + x

    def labels_at(self, targets: Tensor, places: Tensor) -> Tensor:
        """B×3×H×W."""
        return self.labels.flatten(1)[:, self._indices(targets, places)].transpose(0, 1)

    def bits_at(self, targets: Tensor, places: Tensor) -> Tensor:
        return self.bits.flatten()[self._indices(targets, places)]

    def cover_at(self, targets: Tensor, places: Tensor, wanted: Tensor) -> Tensor:
        """How much of each place the wanted masks cover, interpolated for smooth borders."""
        rows = self.tops[targets, None] + torch.arange(LONGEST_SIDE, device=DEVICE)
        masks = (self.bits[rows] & wanted[:, None, None] != 0)[:, None, :, :LONGEST_SIDE].float()
        inside = places.minimum(self.sizes[targets, None, None] - 0.5)
        grid = inside * (2 / LONGEST_SIDE) - 1
        return F.grid_sample(masks, grid, "bilinear", "border", False)[:, 0]
