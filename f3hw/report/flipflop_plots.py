"""Pictures of a flip-flop."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from f3hw.circuit.fixed import FixedModel
from f3hw.fuzzy.flipflops import FlipFlop
from f3hw.fuzzy.neurons import DEFAULT_Q_AND_P, Neuron
from f3hw.report.figures import COLOURS, encoded, figure
from f3hw.report.traces import Trace

VIEWS = ("waveform", "drift", "surface", "neuron")
_WAVEFORM_CLOCKS = 400
_DRIFT_CLOCKS = 2000


def draw_surface(axes: Any, element: FlipFlop, q: float = 0.25) -> None:
    """The next state over J and K at one Q, or over D and Q. `axes` must be three-dimensional."""
    across, along = np.meshgrid(*[np.linspace(0, 1, 41)] * 2)
    is_d = element.kind == "d"
    following = element.next(across, along, *(() if is_d else (q,)))
    axes.plot_surface(across, along, following, cmap="viridis", vmin=0, vmax=1, linewidth=0, antialiased=False)
    axes.view_init(28, -125)
    axes.set(xlabel="D" if is_d else "J", ylabel="Q" if is_d else "K", zlim=(0, 1), xticks=(0, 1), yticks=(0, 1))
    axes.set(title=f"{element.name}: next Q" + ("" if is_d else f" from {q:g}"), zticks=(0, 1))
    axes.xaxis.labelpad = axes.yaxis.labelpad = -8


def draw_neurons(axes: Any, element: FlipFlop, q: float | None = None) -> None:
    x, chosen = np.linspace(0, 1, 501), DEFAULT_Q_AND_P.get(element.name, (None,))[0] if q is None else q
    for held in sorted({0.1, 0.3, 0.5, 0.7, 0.9, *(() if chosen is None else (chosen,))}):
        curve = Neuron(element.name, held, element.norm.p)
        axes.plot(x, curve(x), label=f"Q = {held:g}", linewidth=2.4 if held == chosen else 1)
    axes.set(title=f"{element.name} neurons", xlabel=element.inputs[0].upper(), ylim=(-0.03, 1.03))
    axes.legend(fontsize=7)


def _draw_waveform(axes: Any, trace: Trace) -> None:
    """One lane for each signal, as a waveform viewer has."""
    lanes = [(name.upper(), values) for name, values in trace.inputs.items()][::-1]
    for lane, (_, values) in enumerate(lanes, 1):
        axes.stairs(values[:_WAVEFORM_CLOCKS] + 1.25 * lane, baseline=1.25 * lane, color=COLOURS[-1])
    for label, values, width in (("float", trace.q_float, 2.6), ("fixed-point", trace.q_fixed, 1)):
        shown = values[:_WAVEFORM_CLOCKS]
        axes.stairs(shown, np.arange(len(shown) + 1) + 0.5, baseline=None, label=label, linewidth=width)
    axes.set_yticks(1.25 * np.arange(len(lanes) + 1) + 0.5, ["Q", *(name for name, _ in lanes)])
    part = f", first {_WAVEFORM_CLOCKS} clocks" * (len(trace.q_code) > _WAVEFORM_CLOCKS)
    axes.set(title=trace.fixed.about + part, xlabel="clock", ylim=(-0.7, None))
    axes.grid(False, axis="y")
    axes.legend(ncols=2, loc="lower center", borderpad=0)


def _draw_drift(axes: Any, trace: Trace) -> None:
    axes.plot(trace.drift, linewidth=0.5)
    worst = np.abs(trace.drift).max()
    axes.set(title=f"Drift: at most {worst:.2g} steps", xlabel="clock", ylabel="fixed-point − float, in steps")


def picture(
    element: FlipFlop, fixed: FixedModel, trace: Trace | None, views: Sequence[str], q: float | None, kind: str
) -> bytes:
    """Without a trace, the inputs are random: held for a few clocks in the waveform, and fresh for the drift."""

    def random_trace(clocks: int, hold: int) -> Trace:
        values = np.random.default_rng(2).uniform(-0.15, 1.15, (len(element.inputs), clocks // hold)).clip(0, 1)
        return Trace.of(element, fixed, dict(zip(element.inputs, values.repeat(hold, axis=1), strict=True)))

    with figure(*((2, 2) if len(views) == 4 else (1, len(views)))) as (whole, plots):
        for view, axes in zip(views, plots, strict=True):
            if view == "surface":
                axes.set_axis_off()
                solid = whole.add_subplot(axes.get_subplotspec(), projection="3d")
                draw_surface(solid, element, *(() if q is None else (q,)))
            elif view == "neuron":
                draw_neurons(axes, element, q)
            elif view == "waveform":
                _draw_waveform(axes, trace or random_trace(48, 4))
            else:
                _draw_drift(axes, trace or random_trace(_DRIFT_CLOCKS, 1))
        return encoded(whole, kind)
