"""Draws fitness by generation, as in Zickler's Figures 3 and 5."""

from pathlib import Path

import matplotlib.pyplot as plt
from bsds import Json

TRAINING, TEST = "#2a57d6", "#b85c00"


def draw(histories: dict[tuple[int, int], list[Json]], file: Path) -> None:
    """One panel for each number of pictures and seed, a row for each number of pictures."""
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9})
    rows = len({count for count, _ in histories})
    figure, panels = plt.subplots(
        rows, len(histories) // rows, figsize=(9, 5), sharex=True, sharey=True, layout="constrained"
    )
    for panel, ((count, seed), history) in zip(panels.flat, histories.items(), strict=True):
        populations = [generation["population"] for generation in history]
        extremes = [list(map(extreme, populations)) for extreme in (min, max)]
        panel.fill_between(range(len(history)), *extremes, color="#d5d9e2", label="population")
        for key, baseline, colour, name in (
            ("training", "baselineTraining", TRAINING, "training"),
            ("heldBack", "baselineHeldBack", TEST, "test"),
        ):
            panel.plot([step[key] for step in history], color=colour, label=f"best, {name}")
            panel.axhline(history[0][baseline], color=colour, ls="--", label=f"baseline, {name}")
        panel.set_title(f"{count} pictures, seed {seed}")
        panel.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("generation")
    figure.supylabel("fitness")
    legend = panels.flat[0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside upper center", ncols=5, frameon=False)
    figure.savefig(file, metadata={"Date": None, "Creator": None})
