"""What the network learns from, and in what shares."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from atlas import Atlas

from examples import Example, drawn, gathered, labelled, model_labelled

PHOTO_SHARE, LABELLED_SHARE, DRAWN_SHARE = 0.83, 0.12, 0.05
DRAWINGS = 1000
# The network never learns from these photographs, so they show how it does on a user's.
HELD_OUT_ONE_IN = 20


@dataclass(frozen=True)
class Sets:
    training: Atlas
    held_out: Atlas
    for_cost: list[Example]
    """The held-out photographs, and about the usual share of the other kinds."""


def load(photos: list[Path], with_labels: list[Path], runs: Path) -> Sets:
    read, unseen = partial(model_labelled, runs=runs), photos[::HELD_OUT_ONE_IN]
    seen = gathered(read, [photo for photo in photos if photo not in unseen])
    given, drawings = gathered(labelled, with_labels), gathered(drawn, range(DRAWINGS))
    held_out = gathered(read, unseen)
    if not seen or not held_out:
        raise SystemExit("the teachers found no object in these pictures")
    few = len(held_out) // 10
    return Sets(
        Atlas([(seen, PHOTO_SHARE), (given, LABELLED_SHARE), (drawings, DRAWN_SHARE)]),
        Atlas([(held_out, 1)]),
        held_out + given[:few] + drawings[:few],
    )
