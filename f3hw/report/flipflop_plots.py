"""Pictures of a flip-flop."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from f3hw.circuit.fixed import FixedModel
from f3hw.fuzzy.flipflops import FlipFlop
from f3hw.fuzzy.neurons import DEFAULT_Q_AND_P, Neuron
from f3hw.report.figures import COLOURS, DEGREE_LIMITS, encoded, figure
from f3hw.report.traces import Trace

VIEWS = ("waveform", "drift", "surface", "neuron")

# More points look smoother, and make a larger file.
_SURFACE_POINTS = 41
_CURVE_POINTS = 501
_SURFACE_Q = 0.25  # not 0, 1/2 or 1, at which the surface is a special case
_NEURON_QS = (0.1, 0.3, 0.5, 0.7, 0.9)

_MOST_WAVEFORM_CLOCKS = 400  # more would blur together
_LANE_PITCH = 1.25  # a signal's height of 1, and a gap

# Random inputs: few and slow enough to follow in a waveform, and many enough for drift to build up.
_WAVEFORM_CLOCKS = 48
_WAVEFORM_HOLD = 4
_DRIFT_CLOCKS = 2000
_RANDOM_RANGE = (-0.15, 1.15)  # wider than [0, 1], so that clipping makes some inputs crisp


def draw_surface(axes: Any, element: FlipFlop, q: float = _SURFACE_Q) -> None:
    """The next state over J and K at one Q, or over D and Q. `axes` must be three-dimensional."""
    points = np.linspace(0, 1, _SURFACE_POINTS)
    x, y = np.meshgrid(points, points)
    if element.kind == "d":
        next_q = element.next(x, y)
        axes.set(title=f"{element.name}: next Q", xlabel="D", ylabel="Q")
    else:
        next_q = element.next(x, y, q)
        axes.set(title=f"{element.name}: next Q from {q:g}", xlabel="J", ylabel="K")
    axes.plot_surface(x, y, next_q, cmap="viridis", vmin=0, vmax=1, linewidth=0, antialiased=False)
    axes.view_init(elev=28, azim=-125)
    axes.set(zlim=(0, 1), xticks=(0, 1), yticks=(0, 1), zticks=(0, 1))
    axes.xaxis.labelpad = axes.yaxis.labelpad = -8


def draw_neurons(axes: Any, element: FlipFlop, q: float | None = None) -> None:
    """The neuron's curve at several held states. That at `q`, or else at the default Q, is bold."""
    if q is None and element.name in DEFAULT_Q_AND_P:
        q, _ = DEFAULT_Q_AND_P[element.name]
    states = _NEURON_QS if q is None else sorted({*_NEURON_QS, q})
    x = np.linspace(0, 1, _CURVE_POINTS)
    for state in states:
        curve = Neuron(element.name, state, element.norm.p)
        axes.plot(x, curve(x), label=f"Q = {state:g}", linewidth=2.4 if state == q else 1)
    axes.set(title=f"{element.name} neurons", xlabel=element.inputs[0].upper(), ylim=DEGREE_LIMITS)
    axes.legend(fontsize=7)


def _draw_waveform(axes: Any, trace: Trace) -> None:
    """One lane for each signal, as a waveform viewer has. The state's is at the bottom."""
    lane_names = ["Q"]
    for name, values in reversed(trace.inputs.items()):
        baseline = _LANE_PITCH * len(lane_names)
        axes.stairs(values[:_MOST_WAVEFORM_CLOCKS] + baseline, baseline=baseline, color=COLOURS[-1])
        lane_names.append(name.upper())
    for label, values, width in (("float", trace.q_float, 2.6), ("fixed-point", trace.q_fixed, 1)):
        shown = values[:_MOST_WAVEFORM_CLOCKS]
        rising_edges = np.arange(len(shown) + 1) + 0.5
        axes.stairs(shown, rising_edges, baseline=None, label=label, linewidth=width)
    axes.set_yticks(_LANE_PITCH * np.arange(len(lane_names)) + 0.5, lane_names)
    title = trace.fixed.about
    if len(trace.q_code) > _MOST_WAVEFORM_CLOCKS:
        title += f", first {_MOST_WAVEFORM_CLOCKS} clocks"
    axes.set(title=title, xlabel="clock", ylim=(-0.7, None))  # room for the legend
    axes.grid(False, axis="y")
    axes.legend(ncols=2, loc="lower center", borderpad=0)


def _draw_drift(axes: Any, trace: Trace) -> None:
    axes.plot(trace.drift, linewidth=0.5)
    worst = np.abs(trace.drift).max()
    axes.set(title=f"Drift: at most {worst:.2g} steps", xlabel="clock", ylabel="fixed-point − float, in steps")


def _random_trace(element: FlipFlop, fixed: FixedModel, clocks: int, hold: int) -> Trace:
    """Each input keeps its value for `hold` clocks."""
    shape = (len(element.inputs), clocks // hold)
    values = np.random.default_rng(2).uniform(*_RANDOM_RANGE, shape).clip(0, 1)
    inputs = dict(zip(element.inputs, values.repeat(hold, axis=1), strict=True))
    return Trace.of(element, fixed, inputs)


def picture(
    element: FlipFlop, fixed: FixedModel, trace: Trace | None, views: Sequence[str], q: float | None, kind: str
) -> bytes:
    """Without a trace, the inputs are random: held for a few clocks in the waveform, and fresh for the drift."""
    rows, columns = (2, 2) if len(views) == 4 else (1, len(views))
    with figure(rows, columns) as (fig, plots):
        for view, axes in zip(views, plots, strict=True):
            if view == "surface":
                axes.set_axis_off()
                axes_3d = fig.add_subplot(axes.get_subplotspec(), projection="3d")
                draw_surface(axes_3d, element, _SURFACE_Q if q is None else q)
            elif view == "neuron":
                draw_neurons(axes, element, q)
            elif view == "waveform":
                _draw_waveform(axes, trace or _random_trace(element, fixed, _WAVEFORM_CLOCKS, _WAVEFORM_HOLD))
            else:
                _draw_drift(axes, trace or _random_trace(element, fixed, _DRIFT_CLOCKS, hold=1))
        return encoded(fig, kind)
