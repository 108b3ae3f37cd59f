"""Has SAM 2.1 propose masks for each photograph. These model-labelled masks stand in for labels."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from bitsets import MOST_MASKS, packed
from detections import Boxes
from numpy.typing import NDArray
from pictures import DEVICE, for_teacher, masks_file, read_picture, save_whole
from torch import Tensor
from transformers import Sam2Config, Sam2Model


class Recipe(NamedTuple):
    name: str
    side: int
    """Of the square that it sees. Below 1024, the larger models show their attention windows."""
    grid: int
    """It is prompted at this many points across and down."""


TEACHERS = {
    "tiny": Recipe("facebook/sam2.1-hiera-tiny", 512, 6),
    "large": Recipe("facebook/sam2.1-hiera-large", 1024, 12),
}
LEAST_SCORE, LEAST_STABILITY, DUPLICATE_IOU = 0.5, 0.75, 0.85
LEAST_SHARE, LARGEST_SHARE = 0.0008, 0.97
LEAST_OBJECT_SCORE = 0.8


def loaded(recipe: Recipe) -> Sam2Model:
    config = Sam2Config.from_pretrained(recipe.name)
    config.prompt_encoder_config.image_size = recipe.side
    config.vision_config.backbone_config.image_size = [recipe.side] * 2
    config.vision_config.backbone_feature_sizes = [[recipe.side // s] * 2 for s in (4, 8, 16)]
    model = Sam2Model.from_pretrained(recipe.name, config=config, dtype=torch.bfloat16)
    return model.eval().to(DEVICE)


def distinct(masks: Tensor, merits: Tensor) -> list[int]:
    """The masks, best first, that are no near copy of a better one."""
    flat = masks[:, ::2, ::2].flatten(1).float()
    shared = flat @ flat.T
    is_copy = (shared / (shared.diag()[:, None] + shared.diag() - shared) > DUPLICATE_IOU).cpu()
    kept: list[int] = []
    dropped = np.zeros(len(masks), bool)
    for index in merits.argsort(descending=True).tolist():
        if not dropped[index]:
            kept.append(index)
            dropped |= is_copy[index].numpy()
    return kept


def answers(
    teacher: Sam2Model, recipe: Recipe, picture: Tensor, boxes: list[list[float]]
) -> tuple[Tensor, Tensor, Tensor]:
    """The logits and predicted IoU of the masks in the boxes and at a grid of points.

    The third tensor tells which came from a box.
    """
    features = teacher.get_image_embeddings(
        for_teacher(picture[None] / 255, (recipe.side, recipe.side)).bfloat16()
    )
    ticks = (torch.arange(recipe.grid, device=DEVICE) + 0.5) * recipe.side / recipe.grid
    points = torch.cartesian_prod(ticks, ticks)[None, :, None]
    positive = torch.ones(points.shape[:3], dtype=torch.long, device=DEVICE)
    outputs = [teacher(image_embeddings=features, input_points=points, input_labels=positive)]
    if boxes:
        corners = torch.tensor([boxes], device=DEVICE) * recipe.side
        outputs.append(
            teacher(image_embeddings=features, input_boxes=corners, multimask_output=False)
        )
    logits = torch.cat([output.pred_masks.flatten(0, 2) for output in outputs])
    scores = torch.cat([output.iou_scores.flatten() for output in outputs]).float()
    return logits, scores, torch.arange(len(scores), device=DEVICE) >= 3 * recipe.grid**2


@torch.inference_mode()
def propose(
    teacher: Sam2Model, recipe: Recipe, picture: Tensor, boxes: list[list[float]]
) -> dict[str, NDArray[np.generic]]:
    """The confident masks, each with its score and whether it is a detected object."""
    logits, scores, detected = answers(teacher, recipe, picture.to(DEVICE), boxes)
    masks = logits > 0
    shares = masks.sum((1, 2)) / masks[0].numel()
    stability = (logits > 1).sum((1, 2)) / (logits > -1).sum((1, 2)).clamp(min=1)
    usable = scores > torch.where(detected, LEAST_OBJECT_SCORE, LEAST_SCORE)
    usable &= (stability > LEAST_STABILITY) & (shares > LEAST_SHARE) & (shares < LARGEST_SHARE)
    candidates = usable.nonzero()[:, 0]
    merits = scores + detected + 0.05 * shares.log()
    kept = candidates[distinct(masks[candidates], merits[candidates])[:MOST_MASKS]]
    full = F.interpolate(logits[kept, None].float(), picture.shape[1:], mode="bicubic")[:, 0] > 0
    return {
        "bits": packed(full.cpu().numpy()),
        "scores": scores[kept].cpu().numpy(),
        "detected": detected[kept].cpu().numpy(),
    }


def label(photos: list[Path], boxes: Boxes, recipe: Recipe, runs: Path) -> None:
    """Writes the masks of each photograph that has none yet."""
    if missing := [path for path in photos if not masks_file(path, runs).exists()]:
        teacher = loaded(recipe)
        for done, path in enumerate(missing, 1):
            found = propose(teacher, recipe, read_picture(path), boxes[path.name])
            save_whole(masks_file(path, runs), partial(np.savez_compressed, **found))
            print(f"masks: {done} of {len(missing)}", end="\r", flush=True)
