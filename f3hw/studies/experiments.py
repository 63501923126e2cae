"""The experiments of the thesis that introduced BMAM: variants of one trainer, raced on the test functions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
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

# A history has a row for each milestone of a search, with these columns.
_COLUMN_OF_EFFORT = {"seconds": 0, "evaluations": 1}
_ERROR_COLUMN = 2

_CURVE_POINTS = 200  # more draw a finer curve, and find more exactly where it matches the baseline
_ROUNDING_MARGIN = 1e-9  # so that a point of the grid never falls just short of the milestone that it stands for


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
_LARGE_NETWORKS = [(function, {"hidden": (8, 8), "evaluations": 5000}) for function in ("2dtrig2", "2dtrig3")]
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
        [*_NETWORKS, *_LARGE_NETWORKS],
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
    _, history = fit_model(Dataset.of(x, y[:, None]), Training(**options, jobs=1))
    return list(history)


def _median_final_error(histories: Sequence[Floats]) -> float:
    return float(np.median([history[-1, _ERROR_COLUMN] for history in histories]))


def _median_curve(histories: Sequence[Floats], unit: str) -> tuple[Floats, Floats]:
    """A grid of seconds or evaluations, and the median error over seeds at each point."""
    column = _COLUMN_OF_EFFORT[unit]
    first = max(history[0, column] for history in histories)
    last = max(history[-1, column] for history in histories)
    grid = np.geomspace(first, last, _CURVE_POINTS)
    errors = []
    for history in histories:
        latest = np.searchsorted(history[:, column], grid * (1 + _ROUNDING_MARGIN), "right") - 1
        errors.append(history[latest, _ERROR_COLUMN])
    return grid, np.median(errors, axis=0)


def _medians(histories: Sequence[Floats], baseline_error: float) -> Row:
    """A variant's final error, the effort that it spent, and the effort that it needed to match the baseline."""
    row: Row = {"mse": _median_final_error(histories)}
    for unit in _COLUMN_OF_EFFORT:
        grid, errors = _median_curve(histories, unit)
        matching = grid[errors <= baseline_error]
        row[unit] = float(grid[-1])
        row[f"{unit}_to_match"] = float(matching[0]) if len(matching) else None
    return row


def _picture(runs: dict[str, list[Floats]]) -> bytes:
    with figure(1, 2, size=(5, 3.6), sharey=True) as (fig, plots):
        for axes, unit in zip(plots, _COLUMN_OF_EFFORT, strict=True):
            for index, (variant, histories) in enumerate(runs.items()):
                line_style = "-" if index < len(COLOURS) else "--"  # once the colours repeat
                axes.plot(*_median_curve(histories, unit), line_style, label=variant)
            axes.set(xlabel=unit)
            logarithmic(axes, "xy")
        plots[0].set(ylabel="median training MSE")
        fig.legend(*plots[0].get_legend_handles_labels(), loc="outside right center")
        return encoded(fig)


def _cell_text(value: str | float | None) -> str:
    if value is None:
        return "–"
    return value if isinstance(value, str) else f"{value:.3g}"


def _compare(function: str, option: str, runs: dict[str, list[Floats]]) -> tuple[list[Row], Section]:
    """`runs` holds each variant's histories, and the first variant is the baseline."""
    baseline = next(iter(runs))
    baseline_error = _median_final_error(runs[baseline])
    rows = []
    for variant, histories in runs.items():
        rows.append({"function": function, option: variant} | _medians(histories, baseline_error))
    columns = [name for name in rows[0] if name != "function"]
    header = [name.replace("_", " ") for name in columns]
    body = [[_cell_text(row[name]) for name in columns] for row in rows]
    text = f"To match is to reach the final median error of {baseline}."
    return rows, Section(function, text, [_picture(runs)], [header, *body])


def _cases(experiment: Experiment, seeds: int, overrides: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    for function, task_options in experiment.tasks:
        options = experiment.common | task_options | overrides
        for variant, seed in product(experiment.variants, range(seeds)):
            yield function, options | {experiment.option: variant, "seed": seed}


def run_experiment(experiment: Experiment, sweep: Sweep, seeds: int, overrides: dict[str, Any]) -> Study:
    cases = list(_cases(experiment, seeds, overrides))
    histories = map(np.array, sweep.run(_history, cases))
    findings = [("Method", f"median training MSE over {seeds} seeds, at equal evaluations")]
    sections = []
    medians: list[Row] = []
    for function, _ in experiment.tasks:
        runs = {variant: list(islice(histories, seeds)) for variant in experiment.variants}
        rows, section = _compare(function, experiment.option, runs)
        ranked = sorted(rows, key=lambda row: row["mse"])
        findings.append((function, ", ".join(f"{row[experiment.option]} {row['mse']:.2g}" for row in ranked)))
        sections.append(section)
        medians += rows
    return sweep.publish(experiment.title, findings, sections, medians=medians)
