"""Makes a weights file from a folder of pictures. Run it again to resume after an interruption."""

import argparse
from pathlib import Path

import data
import detections
import masks
import partitions
import torch
from fit_cost import WIDTH, fitted, read_volumes
from fixtures import write_fixtures
from pictures import pictures_in
from train import Trainer, batch_of
from volumes import feature_names, write_volumes

from export import Export

BUILT_IN = Path(__file__).parent / "weights.safetensors"
STEPS, BATCH = 20000, 6
# The sample of crops by which the weights are rounded.
SAMPLE_BATCHES, SAMPLE_BATCH = 30, 4


def finish(trainer: Trainer, sets: data.Sets, runs: Path, out: Path) -> None:
    """Rounds the network, fits the segment cost to it, and writes both."""
    torch.manual_seed(0)
    sample = (batch_of(trainer.atlas, SAMPLE_BATCH) for _ in range(SAMPLE_BATCHES))
    export, names = Export(trainer.student, sample), feature_names()
    costless = runs / "network.safetensors"
    export.write(costless, names, [torch.zeros(1 + len(names), WIDTH)])
    cost = fitted(read_volumes(write_volumes(sets.for_cost, costless, runs / "cost")))
    export.write(out, names, cost)
    if out.resolve() == BUILT_IN.resolve():
        write_fixtures(export.network, cost)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of pictures, which need no labels")
    parser.add_argument("out", type=Path, help="the weights file to write")
    parser.add_argument(
        "--labelled", type=Path, help="a folder in which each NAME.png has a NAME.labels.png"
    )
    parser.add_argument(
        "--runs", type=Path, default=Path("runs"), help="where labels and the checkpoint are kept"
    )
    parser.add_argument(
        "--teacher", choices=masks.TEACHERS, default="tiny", help="`large` is for a GPU"
    )
    parser.add_argument("--start", type=Path, help="a weights file to go on training from")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--batch", type=int, default=BATCH, help="the crops in each step")
    args = parser.parse_args()

    photos = pictures_in(args.photos)
    if len(photos) < 2:
        raise SystemExit("training needs at least two pictures, since one is held out")
    with_labels = pictures_in(args.labelled) if args.labelled else []
    boxes = detections.detect(photos, args.runs)
    masks.label(photos, boxes, masks.TEACHERS[args.teacher], args.runs)
    partitions.label(photos, args.runs)
    sets = data.load(photos, with_labels, args.runs)
    trainer = Trainer(sets.training, args.batch, args.runs / "checkpoint.pt", args.start)
    trainer.train(args.steps, sets.held_out)
    finish(trainer, sets, args.runs, args.out)


if __name__ == "__main__":
    main()
