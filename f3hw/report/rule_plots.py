"""Pictures of a rule base."""

from math import ceil
from typing import Any

import numpy as np

from f3hw.arrays import Floats
from f3hw.fuzzy.sets import FuzzySet
from f3hw.models.grid import FAINT, grid_points
from f3hw.models.model import Model
from f3hw.models.rules.base import Linguistic, RuleBase
from f3hw.models.rules.inference import coverage
from f3hw.models.rules.sentences import sentences
from f3hw.report.figures import COLOURS, DEGREE_LIMITS, encoded, figure
from f3hw.report.pages import Section

# More of these would not fit a page, or would hide the curves.
_MOST_VARIABLES = 18
_MOST_COLUMNS = 3
_MOST_LABELS = 9
_CURVE_POINTS = 600  # more than a plot has pixels across


def _has_sets(variable: Linguistic) -> bool:
    return any(isinstance(term.meaning, FuzzySet) for term in variable.terms)


def _draw_sets(axes: Any, variable: Linguistic) -> None:
    x = np.linspace(variable.low, variable.high, _CURVE_POINTS)
    for term in variable.terms:
        if not isinstance(term.meaning, FuzzySet):
            continue
        if term.position:  # a singleton, which the points would miss
            value = term.meaning.parameters[0]
            axes.plot((value, value), (0, 1), label=term.name)
        else:
            axes.plot(x, term.meaning(x), label=term.name)
    axes.set(title=variable.name, ylim=DEGREE_LIMITS)
    if len(variable.terms) <= _MOST_LABELS:
        axes.legend(fontsize=6, frameon=True)


def sets_picture(base: RuleBase, kind: str = "png") -> bytes:
    variables = [variable for variable in (*base.inputs, *base.outputs) if _has_sets(variable)][:_MOST_VARIABLES]
    columns = min(len(variables), _MOST_COLUMNS)
    rows = ceil(len(variables) / columns)
    with figure(rows, columns, size=(3.6, 2.5)) as (fig, plots):
        for axes, variable in zip(plots, variables, strict=False):
            _draw_sets(axes, variable)
        for unused in plots[len(variables) :]:
            unused.set_axis_off()
        return encoded(fig, kind)


def _coverage_text(base: RuleBase, strengths: Floats) -> str:
    uncovered = np.mean(strengths == 0)
    faint = np.mean((strengths > 0) & (strengths < FAINT))
    text = f"No rule fires on {uncovered:.2%} of {len(strengths):,} points over the inputs' ranges. "
    if base.defuzzifier != "weighted-sum":
        fallbacks = ", ".join(f"{output.name} = {output.fallback:g}" for output in base.outputs)
        text += f"There the model and the core give {fallbacks}. "
    return text + f"On another {faint:.2%} the strength is under {FAINT:g}, and the core is less exact."


def _coverage_picture(base: RuleBase, x: Floats, strengths: Floats) -> bytes:
    """The strength of the strongest rule: a curve over a single input, or a map over the first two."""
    gaps = strengths == 0
    gap_style = {"color": COLOURS[1], "label": "no rule fires", "zorder": 3}
    with figure(size=(6, 3.2)) as (fig, (axes,)):
        if x.shape[1] == 1:
            axes.plot(x[:, 0], strengths)
            axes.scatter(x[gaps, 0], strengths[gaps], s=30, **gap_style)
            axes.set(xlabel=base.inputs[0].name, ylabel="strongest rule")
        else:
            points = axes.scatter(x[:, 0], x[:, 1], c=strengths, s=6, marker="s", vmin=0, vmax=1)
            fig.colorbar(points, label="strongest rule")
            axes.scatter(x[gaps, 0], x[gaps, 1], s=6, **gap_style)
            axes.set(xlabel=base.inputs[0].name, ylabel=base.inputs[1].name)
        if gaps.any():
            fig.legend(loc="outside upper center")
        return encoded(fig)


def rule_sections(model: Model) -> list[Section]:
    base = model.function_as(RuleBase)
    rules = [(f"{number}. {text}",) for number, text in enumerate(sentences(base), 1)]
    x = grid_points(model.signature)
    strengths = coverage(base, x)
    return [
        Section("Rules", images=[sets_picture(base)], table=[("rule",), *rules]),
        Section("Where no rule fires", _coverage_text(base, strengths), [_coverage_picture(base, x, strengths)]),
    ]
