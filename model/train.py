"""Trains the network. It resumes from its checkpoint."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import crops
import torch
from atlas import Atlas
from capture import as_captured
from distil import Teacher
from optimiser import Optimiser
from pictures import DEVICE, save_whole
from student import LOSS_WEIGHTS, Student
from torch import Tensor, nn

WARM_UP_STEPS = 150
# The rate falls to 0 over this last share of the steps.
DECAY_SHARE = 0.7
SAVE_EVERY = 500
SAMPLE = 64
HELD_OUT_BATCHES = 6

Figures = dict[str, Tensor]


def batch_of(atlas: Atlas, count: int) -> crops.Crops:
    clean = crops.draw(atlas, count)
    return replace(clean, pictures=as_captured(clean.pictures))


def recorded(step: Callable[[], Figures]) -> Callable[[], Figures]:
    """A step is thousands of small kernels, which a GPU runs much sooner from a recording."""
    if DEVICE.type != "cuda":
        return step
    with torch.cuda.stream(stream := torch.cuda.Stream()):
        stream.wait_stream(torch.cuda.default_stream())
        step()
        step()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph(), stream=stream):
        figures = step()

    def replay() -> Figures:
        graph.replay()
        return figures

    return replay


def described(figures: list[Figures]) -> str:
    means = {name: torch.stack([some[name] for some in figures]).mean() for name in figures[0]}
    return ", ".join(f"{name} {mean:.3f}" for name, mean in means.items())


class Trainer:
    def __init__(self, atlas: Atlas, batch: int, checkpoint: Path, start: Path | None) -> None:
        torch.manual_seed(0)
        torch.set_flush_denormal(True)
        torch.backends.cudnn.benchmark = True
        self.atlas, self.batch, self.checkpoint = atlas, batch, checkpoint
        self.student = Student(batch_of(atlas, SAMPLE), Teacher(), start)
        self.optimiser = Optimiser(list(self.student.network.layers.values()), self.student.heads())
        self.parts: dict[str, nn.Module | torch.optim.Optimizer] = {
            "student": self.student,
            "muon": self.optimiser,
            "adam": self.optimiser.adam,
        }
        self.done = 0
        if checkpoint.exists():
            saved = torch.load(checkpoint, DEVICE)
            self.done = saved["step"]
            for name, part in self.parts.items():
                part.load_state_dict(saved[name])
            torch.manual_seed(self.done)

    def step(self) -> Figures:
        self.student.zero_grad()
        figures = self.student(batch_of(self.atlas, self.batch))
        losses = [weight * figures[name] for name, weight in LOSS_WEIGHTS.items()]
        torch.stack(losses).sum().backward()
        nn.utils.clip_grad_norm_(self.student.parameters(), 1.0)
        self.optimiser.step()
        return {name: value.detach() for name, value in figures.items()}

    def save(self) -> None:
        state = {name: part.state_dict() for name, part in self.parts.items()}
        save_whole(self.checkpoint, partial(torch.save, {**state, "step": self.done}))

    def train(self, steps: int, held_out: Atlas) -> None:
        """Goes on until `steps` are done. It also reports on the photographs held out."""
        unseen = [batch_of(held_out, self.batch) for _ in range(HELD_OUT_BATCHES)]
        step, started, figures = recorded(self.step), time.monotonic(), []
        while self.done < steps:
            self.done += 1
            rate = min(1, self.done / WARM_UP_STEPS, (1 - self.done / steps) / DECAY_SHARE)
            self.optimiser.rate.fill_(rate)
            figures.append({name: value.clone() for name, value in step().items()})
            if self.done % SAVE_EVERY == 0 or self.done == steps:
                seconds = time.monotonic() - started
                print(f"step {self.done}, {seconds:.0f} s:", described(figures))
                with torch.no_grad():
                    print("  held out:", described(list(map(self.student, unseen))), flush=True)
                self.save()
                figures = []
