"""Pictures of a rule base."""

import numpy as np

from f3hw.fuzzy.sets import FuzzySet
from f3hw.models.grid import FAINT, grid_points
from f3hw.models.model import Model
from f3hw.models.rules.base import RuleBase
from f3hw.models.rules.inference import coverage
from f3hw.models.rules.sentences import sentences
from f3hw.report.figures import COLOURS, encoded, figure
from f3hw.report.pages import Section

_MOST_VARIABLES = 18
_MOST_LABELS = 9


def sets_picture(base: RuleBase, kind: str = "png") -> bytes:
    drawable = [own for own in (*base.inputs, *base.outputs) if any(isinstance(t.meaning, FuzzySet) for t in own.terms)]
    variables, columns = drawable[:_MOST_VARIABLES], min(len(drawable), 3)
    with figure(-(-len(variables) // columns), columns, (3.6, 2.5)) as (whole, plots):
        for axes, variable in zip(plots, variables, strict=False):
            x = np.linspace(variable.low, variable.high, 600)
            for term in variable.terms:
                if isinstance(own := term.meaning, FuzzySet):
                    axes.plot(*((own.parameters[:1] * 2, (0, 1)) if term.position else (x, own(x))), label=term.name)
            axes.set(title=variable.name, ylim=(-0.03, 1.03))
            if len(variable.terms) <= _MOST_LABELS:
                axes.legend(fontsize=6, frameon=True)
        for unused in plots[len(variables) :]:
            unused.set_axis_off()
        return encoded(whole, kind)


def _coverage_section(model: Model) -> Section:
    base, x = model.function_as(RuleBase), grid_points(model.signature)
    strengths = coverage(base, x)
    defaults = ", ".join(f"{own.name} = {own.fallback:g}" for own in base.outputs)
    text = f"No rule fires on {np.mean(strengths == 0):.2%} of {len(x):,} points over the inputs' ranges. "
    text += f"There the model and the core give {defaults}. " * (base.defuzzifier != "weighted-sum")
    faint = np.mean((strengths > 0) & (strengths < FAINT))
    text += f"On another {faint:.2%} the strength is under {FAINT:g}, and the core is less exact."
    with figure(size=(6, 3.2)) as (whole, (axes,)):
        up, gaps = strengths if x.shape[1] == 1 else x[:, 1], strengths == 0
        if x.shape[1] == 1:
            axes.plot(x[:, 0], strengths)
        else:
            whole.colorbar(
                axes.scatter(x[:, 0], up, c=strengths, s=6, marker="s", vmin=0, vmax=1), label="strongest rule"
            )
        axes.scatter(
            x[gaps, 0], up[gaps], s=6 if x.shape[1] > 1 else 30, color=COLOURS[1], label="no rule fires", zorder=3
        )
        axes.set(xlabel=base.inputs[0].name, ylabel=base.inputs[1].name if x.shape[1] > 1 else "strongest rule")
        if gaps.any():
            whole.legend(loc="outside upper center")
        return Section("Where no rule fires", text, [encoded(whole)])


def rule_sections(model: Model) -> list[Section]:
    listed = [
        ("rule",),
        *((f"{number}. {text}",) for number, text in enumerate(sentences(model.function_as(RuleBase)), 1)),
    ]
    return [
        Section("Rules", images=[sets_picture(model.function_as(RuleBase))], table=listed),
        _coverage_section(model),
    ]
