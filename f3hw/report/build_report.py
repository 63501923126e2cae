"""A build's report.html."""

import numpy as np

from f3hw.backends.core import Core
from f3hw.boards.bitstream import Bitstream
from f3hw.circuit.fixed import FixedModel
from f3hw.data.dataset import Dataset
from f3hw.data.metrics import Score
from f3hw.models.model import Model, TrainingLog
from f3hw.models.rules.base import RuleBase
from f3hw.report import summary
from f3hw.report.figures import COLOURS, encoded, figure, logarithmic
from f3hw.report.pages import Section, page
from f3hw.report.rule_plots import rule_sections
from f3hw.tools.synthesis import Synthesis
from f3hw.verification.checks import Verification

_PLOTTED_ROWS = 2000
_PLOTTED_OUTPUTS = 8
_DOTS = {"s": 7, "linewidths": 0, "alpha": 0.7}


def _groups(model: Model | None, data: Dataset) -> dict[str, Dataset]:
    if model is None or model.basis(data) != "held-out rows":
        return {"rows": data.sample(_PLOTTED_ROWS)}
    _, seen, unseen = model.trials(data)[0]
    return {"training rows": seen.sample(_PLOTTED_ROWS), "held-out rows": unseen.sample(_PLOTTED_ROWS)}


def fit_picture(fixed: FixedModel, groups: dict[str, Dataset], output: int) -> bytes:
    name, inputs = fixed.outputs[output].name, fixed.signature.inputs
    with figure(1, 2) as (whole, (fit, residuals)):
        for label, rows in groups.items():
            target, predicted = rows.y[:, output], fixed.predict(rows.x)[:, output]
            across = rows.x[:, 0] if len(inputs) == 1 else target
            fit.scatter(across, target if len(inputs) == 1 else predicted, label=label, **_DOTS)
            residuals.scatter(across, predicted - target, **_DOTS)
        if len(inputs) == 1:
            sweep = np.linspace(inputs[0].low, inputs[0].high, 1500)
            fit.plot(sweep, fixed.predict(sweep[:, None])[:, output], color="#212529", linewidth=0.8, label="core")
        across_name = inputs[0].name if len(inputs) == 1 else f"{name}, in the table"
        fit.set(title="Fit", xlabel=across_name, ylabel=name if len(inputs) == 1 else f"{name}, from the core")
        residuals.set(title="Residuals", xlabel=across_name, ylabel="core − table")
        residuals.axhline(0, color="#212529", linewidth=0.6)
        fit.legend(markerscale=2)
        return encoded(whole)


def _rounding_picture(model: Model, fixed: FixedModel, rows: Dataset, output: int) -> bytes:
    floats = model.predict(rows.x)[:, output]
    difference, name = fixed.predict(rows.x)[:, output] - floats, fixed.outputs[output].name
    with figure(1, 2) as (whole, (scatter, histogram)):
        scatter.scatter(floats, difference, **_DOTS)
        scatter.set(xlabel=f"{name}, float", ylabel="fixed-point − float")
        steps = difference / fixed.outputs[output].scale
        histogram.hist(steps, bins=40, range=(steps.min() - 0.5, steps.max() + 0.5), color=COLOURS[0])
        histogram.set(xlabel="fixed-point − float, in steps of the output", ylabel="rows")
        return encoded(whole)


def _training_picture(record: TrainingLog) -> bytes:
    evaluations, errors = np.array(record.history).T
    with figure(size=(6, 2.8)) as (whole, (axes,)):
        axes.step(evaluations, np.maximum(errors, 1e-300), where="post", marker=".", markersize=3)
        logarithmic(axes, "y")
        axes.set(xlabel="evaluations", ylabel="training MSE")
        return encoded(whole)


def _confusion(score: Score, classes: tuple[str, ...]) -> Section:
    rows = [(label, *counts) for label, counts in zip(classes, score.confusion, strict=True)]
    text = f"The fixed-point model, by {score.basis}. A row is a true class, and a column a predicted one."
    return Section("Confusion matrix", text, table=[("", *classes), *rows])


def _ports(core: Core) -> Section:
    header = ("field", "direction", "bits", "signed", "zero", "scale", "lowest", "highest")
    rows = [
        (
            f.name,
            way,
            f"{f.lsb + f.width - 1}:{f.lsb}",
            "yes" if f.signed else "no",
            *(f"{n:.7g}" for n in (f.zero, f.scale, *f.range)),
        )
        for way, fields in (("in", core.inputs), ("out", core.outputs))
        for f in fields
    ]
    return Section("Ports", "A field's value is zero + scale × code.", table=[header, *rows])


def _resources(synthesis: Synthesis) -> Section:
    header = ("device", "cells", "registers", "DSPs", "block RAMs", "MHz", "MHz aimed at")
    counts = (f"{count:,}" for count in (synthesis.cells, synthesis.registers, synthesis.dsps, synthesis.rams))
    row = (synthesis.device, *counts, synthesis.mhz or "", f"{synthesis.target_mhz:g}")
    return Section("Resources", "From nextpnr, with a register on each of the core's ports.", table=[header, row])


def build_report(
    model: Model | None,
    fixed: FixedModel,
    data: Dataset | None,
    core: Core,
    verification: Verification | None,
    synthesis: Synthesis | None,
    bitstream: Bitstream | None,
) -> str:
    sections, outputs = [], range(min(len(fixed.outputs), _PLOTTED_OUTPUTS))
    if fixed.signature.classes and fixed.score:
        sections.append(_confusion(fixed.score, fixed.signature.classes))
    elif data is not None:
        groups = _groups(model, data)
        sections.append(Section("Fit and residuals", images=[fit_picture(fixed, groups, at) for at in outputs]))
        if model and not data.is_grid:
            pictures = [_rounding_picture(model, fixed, data.sample(_PLOTTED_ROWS), at) for at in outputs]
            sections.append(
                Section("Float against fixed-point", "What the circuit adds to the model's error.", pictures)
            )
    if model and isinstance(model.function, RuleBase):
        sections += rule_sections(model)
    if model and model.training and len(model.training.history) > 2:
        text = dict(summary.model_lines(model))["Training"].capitalize() + "."
        sections.append(Section("Training", text, [_training_picture(model.training)]))
    sections += [_ports(core), *([_resources(synthesis)] if synthesis else [])]
    facts = [
        line for line in summary.build_lines(fixed, core, verification, synthesis, bitstream) if line[0] != "Input"
    ]
    return page(core.top, facts, sections)
