"""f3hw flipflop"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from f3hw.arrays import Floats
from f3hw.backends.core import Core
from f3hw.compile.uniform.flipflops import quantize_flipflop
from f3hw.data.columns import degrees_in
from f3hw.data.tables import as_table
from f3hw.errors import InputError, choose
from f3hw.files import Location, require_output, write_file
from f3hw.fuzzy.flipflops import FlipFlop, flipflop
from f3hw.options import Reading, split_options
from f3hw.report.traces import CONTROLS, Trace


def _file_type(output: Location, *kinds: str) -> str:
    return choose("file type", Path(output).suffix.removeprefix("."), kinds)


def _read_inputs(element: FlipFlop, data: Any, options: dict[str, Any]) -> dict[str, Floats]:
    table = as_table(data, *split_options(options, Reading))
    inputs = degrees_in(table, element.inputs, tuple(CONTROLS))
    for name in CONTROLS.keys() & inputs.keys():
        is_fraction = inputs[name] % 1 != 0
        if is_fraction.any():
            raise InputError(f"{table.source}, line {table.lines[is_fraction][0]}: {name} must be 0 or 1")
    return inputs


def simulate_flipflop(
    name: str,
    data: Any,
    output: Location | None = None,
    *,
    bits: int | None = None,
    p: float | None = None,
    **options: Any,
) -> Trace:
    """Clock a table of j and k, or d, through a flip-flop. `output` is a .csv or a .vcd file."""
    element = flipflop(name, p)
    kind = _file_type(output, "csv", "vcd") if output else None
    fixed = quantize_flipflop(name, bits, p=p)
    trace = Trace.of(element, fixed, _read_inputs(element, data, options))
    if output:
        require_output(output, None, data)
        write_file(output, trace.csv() if kind == "csv" else trace.vcd())
    return trace


def plot_flipflop(
    name: str,
    output: Location,
    data: Any = None,
    *,
    view: str | Sequence[str] = (),
    bits: int | None = None,
    p: float | None = None,
    q: float | None = None,
    **options: Any,
) -> None:
    """Draw a flip-flop's waveform, drift, surface and neuron curves, or the chosen views, as PNG, SVG or PDF."""
    from f3hw.report.flipflop_plots import VIEWS, picture

    element = flipflop(name, p)
    fixed = quantize_flipflop(name, bits, p=p)
    kind = _file_type(output, "png", "svg", "pdf")
    requested = [view] if isinstance(view, str) else view or VIEWS
    views = [choose("view", spelling, VIEWS) for spelling in requested]
    trace = None if data is None else Trace.of(element, fixed, _read_inputs(element, data, options))
    write_file(output, picture(element, fixed, trace, views, q, kind))


def export_flipflop(
    flipflop: str,
    directory: Location,
    bits: int | None = None,
    form: str = "flipflop",
    *,
    p: float | None = None,
    q: float | None = None,
    **options: Any,
) -> Core:
    """Write the core of a flip-flop, its neuron or its gates. The options are `name` and those of `Hardware`."""
    from f3hw.api.export import export

    fixed = quantize_flipflop(flipflop, bits, form, p=p, q=q)
    options.setdefault("interface", "bare")
    return export(fixed, directory, **options)
