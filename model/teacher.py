"""Caches DINOv2's features of the training pictures, for the network to distil."""

import argparse
from pathlib import Path

import torch
import torch.nn.functional as F
from bsds import training_split
from transformers import AutoModel

TEACHER = "facebook/dinov2-small"
PATCH = 14
COMPONENTS = 64


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bsds", type=Path)
    parser.add_argument("--out", type=Path, default=Path("runs/teacher.pt"))
    args = parser.parse_args()

    teacher = AutoModel.from_pretrained(TEACHER).eval()
    mean = torch.tensor([0.485, 0.456, 0.406])[:, None, None]
    std = torch.tensor([0.229, 0.224, 0.225])[:, None, None]
    features = {}
    for example in training_split(args.bsds):
        rows, columns = (side // PATCH for side in example.picture.shape[1:])
        picture = F.interpolate(
            ((example.picture - mean) / std)[None], (rows * PATCH, columns * PATCH), mode="bilinear"
        )
        tokens = teacher(pixel_values=picture).last_hidden_state[0, 1:]
        features[example.name] = tokens.reshape(rows, columns, -1)

    # What tells one part of a picture from another matters here, not what the picture shows.
    centred = torch.cat([(f - f.mean((0, 1))).flatten(0, 1) for f in features.values()])
    basis = torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -COMPONENTS:]
    spread = (centred @ basis).std()
    args.out.parent.mkdir(parents=True, exist_ok=True)
    torch.save({k: (f @ basis / spread).permute(2, 0, 1) for k, f in features.items()}, args.out)


if __name__ == "__main__":
    main()
