"""Makes the matting network's weights from a folder of pictures. Run it again to resume."""

import argparse
import time
from functools import partial
from pathlib import Path

import torch
from matte_examples import Batch, Examples
from matte_export import write
from matte_network import MatteNetwork, halved
from optimiser import Optimiser
from pictures import DEVICE, pictures_in, save_whole
from torch import Tensor, nn

STEPS, BATCH, SHAPES = 14000, 8, 1500
WARM_UP_STEPS, DECAY_SHARE, SAVE_EVERY = 100, 0.7, 500


def error(raw: Tensor, alphas: Tensor) -> Tensor:
    """Each example's mean error in alpha and in its slope.

    Overshooting 0 or 1 costs nothing where that is right, so alpha becomes exactly 0 or 1 there.
    """
    off = raw - alphas
    off = off * ~((alphas < 0.004) & (off < 0) | (alphas > 0.996) & (off > 0))
    slopes = (off.diff(dim=axis).abs().mean((1, 2, 3)) for axis in (2, 3))
    return off.abs().mean((1, 2, 3)) + 0.3 * sum(slopes)


def loss(network: MatteNetwork, batch: Batch) -> Tensor:
    half, full, _ = network(batch.pictures, batch.selections, batch.doubts)
    errors = error(full, batch.alphas) + 0.5 * error(half, halved(batch.alphas))
    # The root keeps dense hair from outweighing plain edges.
    return (errors + 0.003).sqrt().mean()


def trained(examples: Examples, steps: int, checkpoint: Path) -> MatteNetwork:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    network, sample = MatteNetwork().to(DEVICE), examples.batch(32)
    network(sample.pictures, sample.selections, sample.doubts, first=True)
    optimiser = Optimiser(list(network.layers.values()), [])
    parts: list[nn.Module | torch.optim.Optimizer] = [network, optimiser, optimiser.adam]
    done, losses, started = 0, [], time.monotonic()
    if checkpoint.exists():
        done, *states = torch.load(checkpoint, DEVICE)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for step in range(done + 1, steps + 1):
        optimiser.rate.fill_(min(1, step / WARM_UP_STEPS, (1 - step / steps) / DECAY_SHARE))
        network.zero_grad()
        network.prepare(torch.bfloat16)
        value = loss(network, examples.batch(BATCH))
        value.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        losses.append(value.item())
        if step % SAVE_EVERY == 0 or step == steps:
            mean = sum(losses[-SAVE_EVERY:]) / len(losses[-SAVE_EVERY:])
            print(f"step {step}, {time.monotonic() - started:.0f} s: {mean:.4f}", flush=True)
            save_whole(checkpoint, partial(torch.save, [step, *(p.state_dict() for p in parts)]))
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of pictures, which need no labels")
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="for the checkpoint")
    parser.add_argument("--steps", type=int, default=STEPS)
    args = parser.parse_args()

    examples = Examples(pictures_in(args.photos), SHAPES, seed=0)
    write(trained(examples, args.steps, args.runs / "matting.pt"), examples.batch(48))


if __name__ == "__main__":
    main()
