"""Reruns the experiments of docs/tuning.md: prints its tables, and draws docs/tuning-curves.svg.

The slow results are kept in target/tuning. Delete that folder to compute them again.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any

from bsds import ROOT, Bench, Json, flags_of, vector
from curves import draw

SIZES = (20, 40)
SEEDS = (1, 2, 3)
# These run all 30 generations. The others stop once they are within MARGIN of the grid's best.
WHOLE_RUNS = {(20, 1)}
MARGIN = 0.01

GRID_SIGMAS = [0.25 * step for step in range(1, 12)]
GRID_KS = (125, 125 * 2 ** (14 / 3), 15)
GRID_MINS = [5 * 2**step for step in range(9)]

Point = tuple[float, float, float]


def kept(name: str, compute: Callable[[], Any]) -> Any:
    """What `compute` gave, this time or the last."""
    file = ROOT / "target/tuning" / f"{name}.json"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(compute()))
    return json.loads(file.read_text())


def grid(
    bench: Bench, count: int, sigmas: list[float], ks: Point, mins: list[int]
) -> dict[Point, list[float]]:
    """Each point's fitness on each of the first `count` training pictures."""
    axes = [",".join(f"{value:g}" for value in axis) for axis in (sigmas, ks, mins)]
    arguments = [bench.labels, *axes, *bench.pictures("train")[:count]]
    lines = kept(
        "-".join(["grid", str(count), *axes]), lambda: bench.run("examples/grid", *arguments)
    )
    scores = defaultdict(list)
    for line in lines.splitlines():
        sigma, k, min_size, fitness = map(float, line.split())
        scores[sigma, k, min_size].append(fitness)
    return scores


def grid_search(bench: Bench, count: int) -> tuple[Point, float, int]:
    """The best point of the grid and of a finer one around it; its fitness; the points tried."""
    whole = grid(bench, max(SIZES), GRID_SIGMAS, GRID_KS, GRID_MINS)
    means = {point: fmean(scores[:count]) for point, scores in whole.items()}
    sigma, k, min_size = max(means, key=lambda point: means[point])
    sigmas = [round(sigma + 0.1 * step, 2) for step in range(-2, 3)]
    mins = [round(min_size * 2 ** (step / 3)) for step in range(-2, 3)]
    finer = grid(bench, count, sigmas, (k / 1.2, k * 1.2, 7), mins)
    means |= {point: fmean(scores) for point, scores in finer.items()}
    best = max(means, key=lambda point: means[point])
    return best, means[best], len(means)


def evolution(bench: Bench, count: int, seed: int) -> list[Json]:
    """The paper's search, with the test split held back."""
    flags = ["--seed", seed, "--test", *bench.pictures("test")]
    name = f"evolution-{count}-{seed}"
    if (count, seed) not in WHOLE_RUNS:
        flags += ["--target", grid_search(bench, count)[1] - MARGIN]
        name += "-to-target"
    history: list[Json] = kept(name, lambda: bench.tune(count, *flags))
    return history


def random_search(bench: Bench, count: int, seed: int) -> Json:
    """One random population, which with the baseline is as many vectors as evolution scored."""
    population = evolution(bench, count, seed)[-1]["evaluations"] - 1
    flags = ["--seed", seed, "--generations", 0, "--population", population]
    flags += ["--test", *bench.pictures("test")]
    result: Json = kept(f"random-{count}-{seed}", lambda: bench.tune(count, *flags)[0])
    return result


def print_table(headings: str, rows: Iterable[Iterable[object]]) -> None:
    """In Markdown."""
    print(f"\n| {headings} |\n|{'---|' * len(headings.split('|'))}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |")


def search_rows(bench: Bench, count: int) -> Iterable[list[object]]:
    """The baseline, each seed's result and the grid's."""

    def row(name: str, tried: int, point: Point, training: float, test: float) -> list[object]:
        parameters = [f"{point[0]:g}", f"{point[1]:.0f}", f"{point[2]:g}"]
        return [count, name, tried, *parameters, f"{training:.4f}", f"{test:.4f}"]

    def row_of(name: str, last: Json) -> list[object]:
        scores = last["training"], last["heldBack"]
        return row(name, last["evaluations"], vector(last["best"]), *scores)

    first = evolution(bench, count, SEEDS[0])[0]
    yield row("baseline", 1, (0.8, 300, 50), first["baselineTraining"], first["baselineHeldBack"])
    for seed in SEEDS:
        yield row_of(f"evolution, seed {seed}", evolution(bench, count, seed)[-1])
    for seed in SEEDS if count == SIZES[0] else ():
        yield row_of(f"random, seed {seed}", random_search(bench, count, seed))
    point, training, tried = grid_search(bench, count)
    test = 1 - bench.evaluate(bench.pictures("test"), *flags_of(*point))["zickler"]
    yield row("grid", tried, point, training, test)


def overfitting_rows(bench: Bench) -> Iterable[list[object]]:
    """How far each search's test fitness ends below its own peak."""
    for count in SIZES:
        for seed in SEEDS:
            curve = [generation["heldBack"] for generation in evolution(bench, count, seed)]
            peak = max(curve)
            yield [count, seed, f"{peak:.4f}", curve.index(peak), f"{peak - curve[-1]:.4f}"]


def preset_rows(bench: Bench) -> Iterable[list[object]]:
    """Every metric on the test split. The tuned row is the seed with the best training fitness."""
    lasts = [evolution(bench, SIZES[0], seed)[-1] for seed in SEEDS]
    tuned = vector(max(lasts, key=lambda last: float(last["training"]))["best"])
    contenders: dict[str, list[object]] = {
        "`felzenszwalb`": ["--preset", "felzenszwalb"],
        "tuned: σ {:g}, k {:g}, min {:g}".format(*tuned): flags_of(*tuned),
        "`paper`": ["--preset", "paper"],
        "`default`": ["--preset", "default"],
    }
    for name, flags in contenders.items():
        mean = bench.evaluate(bench.pictures("test"), *flags)
        scores = [1 - mean["zickler"], mean["pri"], mean["voi"], mean["cov"]]
        yield [name, *(f"{score:.3f}" for score in scores), f"{mean['bde']:.2f}"]


def main() -> None:
    """Runs whatever has not been run."""
    bench = Bench.from_arguments(__doc__)
    searches = [row for count in SIZES for row in search_rows(bench, count)]
    print_table("pictures | search | vectors | σ | k | min | training | test", searches)
    print_table("pictures | seed | peak | in generation | lost by the end", overfitting_rows(bench))
    print_table("segmenter | fitness | PRI | VOI | COV | BDE", list(preset_rows(bench)))
    histories = {(n, seed): evolution(bench, n, seed) for n in SIZES for seed in SEEDS}
    draw(histories, ROOT / "docs/tuning-curves.svg")


if __name__ == "__main__":
    main()
