"""What quantization costs: error against word length, its sources, and the front of error against cells."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any

import numpy as np

from f3hw.circuit.fixed import FixedModel
from f3hw.compile.compiler import compile_model
from f3hw.compile.holdout import Holdout
from f3hw.data.dataset import Dataset
from f3hw.data.metrics import Score
from f3hw.errors import BudgetError, InputError
from f3hw.models.model import Model
from f3hw.models.networks.network import Network
from f3hw.models.rules.base import RuleBase
from f3hw.options import ROUNDINGS, Hardware, Precision, Studying, Training
from f3hw.report.figures import COLOURS, encoded, figure, logarithmic
from f3hw.report.pages import Section
from f3hw.studies.error_sources import error_sources
from f3hw.studies.sweeps import Row, Study, Sweep
from f3hw.targets.devices import target_of
from f3hw.targets.mapping import map_circuit
from f3hw.training.fitting import train_model

_NEURONS = ("jk-trigonometric", "jk-algebraic", "d-lukasiewicz")
_BUDGETS = (1.1, 1.5, 2.2, 4, 8)  # times the float model's RMSE
_NEURON_BUDGETS = _BUDGETS[::2]  # for each neuron
_ACCURACY_STEP = 0.01  # for classes, times the same factors
_LEAST_ERROR = 1e-3  # of the range, for a model that is exact
_EFFORT = 0.2  # five searches then take as long as one build
_SEEDS = 3  # the fewest that have a median
# A word length is enough if it stays within this factor of the float RMSE, or with none this share of the range.
_GOAL_FACTOR = 1.1
_GOAL_SHARE = 0.002


@dataclass(frozen=True)
class Subject:
    """A table to train on, or a given model and the rows to score it on."""

    data: Dataset
    model: Model | None
    training: Training
    precision: Precision
    hardware: Hardware

    @property
    def has_rules(self) -> bool:
        return isinstance(self.model.function, RuleBase) if self.model else self.training.makes_rules

    @property
    def roundings(self) -> tuple[str, ...]:
        return ("nearest",) if self.has_rules else ROUNDINGS

    def trained(self, **changes: Any) -> Model:
        return self.model or train_model(self.data, replace(self.training, jobs=1, **changes))

    def point(self, fixed: FixedModel) -> Row:
        cells = map_circuit(fixed.circuit, target_of(replace(self.hardware, dsp=False, bram=False))).cells
        return {"mse": _error(fixed.score), "float_mse": _error(fixed.float_score), "cells": round(cells)}


def _error(score: Score | None) -> float:
    """The MSE, or the share of wrong classes."""
    return 0.0 if score is None else float(np.mean(np.square(score.rmse)) if score.rmse else 1 - (score.accuracy or 0))


def _hidden(subject: Subject) -> list[int]:
    return [len(layer) for layer in subject.trained().function_as(Network).layers[:-1]]


def _at_word_lengths(subject: Subject, neuron: str, seed: int, word_lengths: Sequence[int]) -> tuple[list[Row], ...]:
    model = subject.trained(neuron=None if subject.has_rules else neuron, seed=seed)
    signature = model.signature
    scale = 1 if signature.classes else float(np.mean([variable.span**2 for variable in signature.outputs]))
    errors = []
    sources = []
    for bits in word_lengths:
        case = {"neuron": neuron, "seed": seed, "bits": bits}
        for rounding in subject.roundings:
            precision = replace(subject.precision, bits=bits, rounding=rounding)
            fixed = compile_model(model, subject.data, precision, subject.hardware)
            errors.append(case | {"rounding": rounding} | subject.point(fixed))
        by_source = error_sources(model.function, model, subject.data, replace(subject.precision, bits=bits))
        for source, (measured, predicted) in by_source.items():
            sources.append(case | {"source": source, "measured": scale * measured, "predicted": scale * predicted})
    return errors, sources


def _at_budget(subject: Subject, factor: float, neuron: str | None = None) -> Row | None:
    """With a neuron, the circuit stays a network of it."""
    model = subject.trained(neuron=neuron) if neuron else subject.trained()
    score = Holdout.of(model, subject.data).float_score
    if score.accuracy is None:
        widest = max(variable.span for variable in model.signature.outputs)
        budget = factor * max(*score.rmse, _LEAST_ERROR * widest)
        precision = replace(subject.precision, max_rmse=budget)
    else:
        budget = max(score.accuracy - _ACCURACY_STEP * factor, _ACCURACY_STEP)
        precision = replace(subject.precision, min_accuracy=budget)
    precision = replace(precision, effort=_EFFORT * precision.effort)
    logic_only = replace(subject.hardware, dsp=False, bram=False)
    try:
        fixed = compile_model(model, subject.data, precision, logic_only, jobs=1)
    except (BudgetError, InputError):  # out of reach, or too loose for the smallest of several targets
        return None
    return {"neuron": neuron or "", "budget": budget} | subject.point(fixed)


def _medians(rows: Iterable[Row], column: str, **where: Any) -> tuple[list[int], list[float]]:
    chosen = [row for row in rows if where.items() <= row.items()]
    lengths = sorted({row["bits"] for row in chosen})
    return lengths, [float(np.median([row[column] for row in chosen if row["bits"] == bits])) for bits in lengths]


def _by_neuron(neurons: Sequence[str], label: str, draw: Callable[[Any, str], None]) -> bytes:
    columns = min(len(neurons), 3)
    with figure(-(-len(neurons) // columns), columns, (3.6, 3.2), sharey=True) as (whole, plots):
        for axes, neuron in zip(plots, neurons, strict=False):
            draw(axes, neuron)
            axes.set(title=neuron, xlabel="bits")
            logarithmic(axes, "y")
        plots[0].set_ylabel(label)
        plots[0].legend()
        return encoded(whole)


def _sections(
    neurons: Sequence[str], label: str, errors: list[Row], sources: list[Row], front: list[Row]
) -> list[Section]:
    roundings = list(dict.fromkeys(row["rounding"] for row in errors))

    def draw_errors(axes: Any, neuron: str) -> None:
        for rounding in roundings:
            axes.plot(*_medians(errors, "mse", neuron=neuron, rounding=rounding), "o-", markersize=3, label=rounding)
        axes.plot(*_medians(errors, "float_mse", neuron=neuron), ":", color=COLOURS[-1], label="float")

    def draw_sources(axes: Any, neuron: str) -> None:
        for source, colour in zip(dict.fromkeys(row["source"] for row in sources), COLOURS, strict=False):
            axes.plot(*_medians(sources, "measured", neuron=neuron, source=source), "o", color=colour, label=source)
            axes.plot(*_medians(sources, "predicted", neuron=neuron, source=source), color=colour, linewidth=0.8)

    def draw_front(axes: Any, neuron: str, colour: str, name: str) -> None:
        points = [(row["cells"], row["mse"]) for row in front if row["neuron"] == neuron]
        if points:
            axes.plot(*np.transpose(points), "s-", color=colour, markersize=4, label=name)

    with figure(size=(7, 3.8)) as (whole, (axes,)):
        for neuron, colour in zip(neurons, cycle(COLOURS[:-1]), strict=False):
            points = (_medians(errors, column, neuron=neuron, rounding=roundings[0])[1] for column in ("cells", "mse"))
            axes.plot(*points, "o:", color=colour, markersize=3, label=f"{neuron}, by word length")
            draw_front(axes, neuron, colour, f"{neuron}, pruned")
        draw_front(axes, "", "black", "by budget")
        axes.set(xlabel="cells, estimated", ylabel=label)
        logarithmic(axes, "xy")
        axes.legend()
        picture = encoded(whole)
    theory = (
        "Rounding to the nearest, one source at a time. Dots are measured, and lines are what noise theory predicts."
    )
    return [
        Section("Error against word length", "Medians over the seeds.", [_by_neuron(neurons, label, draw_errors)]),
        Section("Where the error comes from", theory, [_by_neuron(neurons, "added MSE", draw_sources)]),
        Section("Error against cells", "Cells are the cost model's, without DSPs and block RAM.", [picture]),
    ]


def _finding(subject: Subject, errors: list[Row], neuron: str, label: str) -> str:
    exact = _medians(errors, "float_mse", neuron=neuron)[1][0]
    widest = max(variable.span for variable in subject.data.signature.outputs)
    goal = _GOAL_FACTOR**2 * exact or (_GOAL_SHARE * widest) ** 2
    needs = []
    for rounding in subject.roundings:
        pairs = zip(*_medians(errors, "mse", neuron=neuron, rounding=rounding), strict=True)
        enough = next((bits for bits, mse in pairs if mse <= goal), "more")
        needs.append(f"{enough} ({rounding})")
    return f"float {label} {exact:.3g}; bits to stay within {goal:.3g}: {', '.join(needs)}"


def study_word_lengths(subject: Subject, studying: Studying, sweep: Sweep) -> Study:
    training = subject.training
    seeds = range(training.seed, training.seed + (studying.seeds or _SEEDS))
    sized = subject
    if subject.model:
        neurons = [subject.model.describe()]
        seeds = range(1)
    elif subject.has_rules:
        neurons = ["rules"]
    else:
        neurons = list(studying.neurons or ([training.neuron] if training.neuron else _NEURONS))
        (hidden,) = sweep.run(_hidden, [()], (subject,))
        sized = replace(subject, training=replace(training, hidden=hidden))
    cases = [(neuron, seed, studying.word_lengths) for neuron in neurons for seed in seeds]
    trials = sweep.run(_at_word_lengths, cases, (sized,))
    errors = [row for of_trial, _ in trials for row in of_trial]
    sources = [row for _, of_trial in trials for row in of_trial]
    front = [row for row in sweep.run(_at_budget, [(factor,) for factor in _BUDGETS], (subject,)) if row]
    if len(neurons) > 1:
        budgets = [(factor, neuron) for neuron in neurons for factor in _NEURON_BUDGETS]
        front += [row for row in sweep.run(_at_budget, budgets, (sized,)) if row]
    label = "share of wrong classes" if subject.data.signature.classes else "MSE"
    findings = [(neuron, _finding(subject, errors, neuron, label)) for neuron in neurons]
    for row in front:
        name = f"{row['neuron']}, pruned" if row["neuron"] else "By budget"
        findings.append((name, f"{label} {row['mse']:.3g} in about {row['cells']:,} cells"))
    sections = _sections(neurons, label, errors, sources, front)
    title = f"What quantization costs on {subject.data.source}"
    return sweep.publish(title, findings, sections, word_lengths=errors, sources=sources, front=front)
