"""Has DETR find whole objects, which tells a person from a shirt among SAM's masks."""

import json
from pathlib import Path

import torch
from pictures import DEVICE, for_teacher, read_picture, save_whole
from transformers import DetrForObjectDetection

TEACHER = "facebook/detr-resnet-50"
SHORTEST_SIDE = 448
# The class does not matter, so this is the probability of being any object at all.
LEAST_PROBABILITY = 0.8

Boxes = dict[str, list[list[float]]]
"""For each photograph's name, its boxes as left, top, right and bottom, from 0 to 1."""


@torch.inference_mode()
def boxes_in(teacher: DetrForObjectDetection, path: Path) -> list[list[float]]:
    picture = read_picture(path)[None] / 255
    rows, columns = (side * SHORTEST_SIDE // min(picture.shape[2:]) for side in picture.shape[2:])
    with torch.autocast(DEVICE.type, torch.bfloat16):
        output = teacher(pixel_values=for_teacher(picture, (rows, columns)))
    is_object = 1 - output.logits[0].float().softmax(1)[:, -1] > LEAST_PROBABILITY
    centres, sizes = output.pred_boxes[0, is_object].double().chunk(2, 1)
    corners = torch.cat([centres - sizes / 2, centres + sizes / 2], 1)
    return list(corners.clamp(0, 1).round(decimals=3).tolist())


def detect(photos: list[Path], runs: Path) -> Boxes:
    """The boxes of every photograph. They are kept in `runs/boxes.json`."""
    target = runs / "boxes.json"
    boxes: Boxes = json.loads(target.read_text()) if target.exists() else {}
    if missing := [path for path in photos if path.name not in boxes]:
        teacher = DetrForObjectDetection.from_pretrained(TEACHER).eval().to(DEVICE)
        for done, path in enumerate(missing, 1):
            boxes[path.name] = boxes_in(teacher, path)
            print(f"boxes: {done} of {len(missing)}", end="\r", flush=True)
        save_whole(target, lambda file: file.write(json.dumps(boxes).encode()))
    return boxes
