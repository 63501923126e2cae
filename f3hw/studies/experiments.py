"""The experiments of the thesis that introduced BMAM: variants of one trainer, raced on the test functions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from f3hw.arrays import Floats
from f3hw.data.dataset import Dataset
from f3hw.fuzzy.neurons import DEFAULT_Q_AND_P
from f3hw.options import Training
from f3hw.report.figures import COLOURS, encoded, figure, logarithmic
from f3hw.report.pages import Section
from f3hw.studies.functions import FUNCTIONS
from f3hw.studies.sweeps import Row, Study, Sweep
from f3hw.training.fitting import fit_model


@dataclass(frozen=True)
class Experiment:
    """`option` takes each of the `variants`, and the first is the one to beat. A task has a function's options."""

    title: str
    option: str
    variants: Sequence[str]
    tasks: Sequence[tuple[str, dict[str, Any]]]
    common: dict[str, Any] = field(default_factory=dict)


_HIDDEN = {"1sin": (4, 4), "2sin": (4, 3), "2dtrig1": (3, 3), "6iv": (10, 10)}
_NETWORKS = [(function, {"hidden": hidden}) for function, hidden in _HIDDEN.items()]
_RULE_BASES = [("1iv", {"rules": 3}), ("2iv", {"rules": 3}), ("6iv-500", {"rules": 5})]
_EQUAL_EFFORT = {"alpha": 0, "evaluations": 30_000}
EXPERIMENTS = {
    "bmam": Experiment("BMA against BMAM", "algorithm", ("bma", "bmam", "auto"), _NETWORKS, _EQUAL_EFFORT),
    "inner-searches": Experiment(
        "The inner searches of 3BMA",
        "algorithm",
        [f"3bma-{method}" for method in ("lm", "qn", "cg", "gdx", "gd")],
        _NETWORKS,
        _EQUAL_EFFORT,
    ),
    "neurons": Experiment(
        "Twelve flip-flop neurons and tanh",
        "neuron",
        ("tanh", *DEFAULT_Q_AND_P),
        [*_NETWORKS, *((name, {"hidden": (8, 8), "evaluations": 5000}) for name in ("2dtrig2", "2dtrig3"))],
        _EQUAL_EFFORT | {"algorithm": "bmam"},
    ),
    "rule-trainers": Experiment(
        "BMA, IBMA, BMAM and MBMA on rule bases",
        "algorithm",
        ("bma", "ibma", "bmam", "mbma", "auto"),
        _RULE_BASES,
        _EQUAL_EFFORT | {"norm": "standard"},
    ),
    "rule-norms": Experiment(
        "Four t-norms in rule bases",
        "norm",
        ("standard", "algebraic", "hamacher", "trigonometric"),
        _RULE_BASES[1:],
        _EQUAL_EFFORT | {"algorithm": "mbma"},
    ),
}


def _history(function: str, options: dict[str, Any]) -> list:
    x, y = FUNCTIONS[function].sample()
    return list(fit_model(Dataset.of(x, y[:, None]), Training(**options, jobs=1))[1])


def _median_curve(histories: Sequence[Floats], axis: int) -> tuple[Floats, Floats]:
    """The median error over seeds, against seconds (0) or evaluations (1)."""
    first, last = max(own[0, axis] for own in histories), max(own[-1, axis] for own in histories)
    grid = np.geomspace(first, last, 200)
    at = [own[np.searchsorted(own[:, axis], grid * (1 + 1e-9), "right") - 1, 2] for own in histories]
    return grid, np.median(at, axis=0)


def _compare(function: str, option: str, runs: dict[str, list[Floats]]) -> tuple[list[Row], Section]:
    rows, bar = [], np.median([own[-1, 2] for own in next(iter(runs.values()))])
    with figure(1, 2, (5, 3.6), sharey=True) as (whole, plots):
        for index, (variant, histories) in enumerate(runs.items()):
            row: Row = {"function": function, option: variant, "mse": np.median([own[-1, 2] for own in histories])}
            for axis, (axes, unit) in enumerate(zip(plots, ("seconds", "evaluations"), strict=True)):
                grid, errors = _median_curve(histories, axis)
                axes.plot(grid, errors, "-" if index < len(COLOURS) else "--", label=variant)
                axes.set(xlabel=unit, ylabel="median training MSE" * (axis == 0))
                logarithmic(axes, "xy")
                row |= {unit: grid[-1], f"{unit}_to_match": next(iter(grid[errors <= bar]), None)}
            rows.append({name: float(cell) if isinstance(cell, float) else cell for name, cell in row.items()})
        whole.legend(*plots[0].get_legend_handles_labels(), loc="outside right center")
        image = encoded(whole)
    cells = [
        ["–" if c is None else f"{c:.3g}" if isinstance(c, float) else c for c in row.values()][1:] for row in rows
    ]
    text = f"To match is to reach the final median error of {next(iter(runs))}."
    return rows, Section(function, text, [image], [[name.replace("_", " ") for name in rows[0]][1:], *cells])


def run_experiment(experiment: Experiment, sweep: Sweep, seeds: int, overrides: dict[str, Any]) -> Study:
    cases = [
        (function, experiment.common | own | overrides | {experiment.option: variant, "seed": seed})
        for function, own in experiment.tasks
        for variant in experiment.variants
        for seed in range(seeds)
    ]
    histories, findings, sections = map(np.array, sweep.run(_history, cases)), [], []
    rows: list[Row] = []
    for function, _ in experiment.tasks:
        runs = {variant: [next(histories) for _ in range(seeds)] for variant in experiment.variants}
        own, section = _compare(function, experiment.option, runs)
        ranked = sorted(own, key=lambda row: row["mse"])
        findings.append((function, ", ".join(f"{row[experiment.option]} {row['mse']:.2g}" for row in ranked)))
        rows += own
        sections.append(section)
    method = "Method", f"median training MSE over {seeds} seeds, at equal evaluations"
    return sweep.publish(experiment.title, [method, *findings], sections, medians=rows)
