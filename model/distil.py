"""DINOv2's features of each crop, which the network learns to predict."""

import torch
import torch.nn.functional as F
from pictures import DEVICE, for_teacher
from torch import Tensor
from transformers import AutoModel

TEACHER = "facebook/dinov2-small"
PATCH = 14
STRIDE = 16
COMPONENTS = 96


class Teacher:
    def __init__(self) -> None:
        self.model = AutoModel.from_pretrained(TEACHER, dtype=torch.bfloat16).eval().to(DEVICE)

    @torch.no_grad()
    def features(self, pictures: Tensor) -> Tensor:
        """B×H×W×C, with a patch centred on each cell of stride 16."""
        cells = pictures.shape[-1] // STRIDE + 1
        padded = F.pad(pictures, [STRIDE // 2, STRIDE // 2 - 1] * 2, "reflect")
        inputs = for_teacher(padded, (cells * PATCH, cells * PATCH)).bfloat16()
        tokens: Tensor = self.model(pixel_values=inputs).last_hidden_state[:, 1:]
        return tokens.float().unflatten(1, (cells, cells))

    def basis(self, pictures: Tensor) -> Tensor:
        """The principal components of what tells one part of a picture from another."""
        features = self.features(pictures)
        centred = (features - features.mean((1, 2), keepdim=True)).flatten(0, 2)
        variances, directions = torch.linalg.eigh(centred.T.cov().cpu())
        return (directions[:, -COMPONENTS:] / variances[-COMPONENTS:].mean().sqrt()).to(DEVICE)
