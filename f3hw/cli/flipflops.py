"""The commands for single flip-flops."""

from pathlib import Path
from typing import Any

import click

import f3hw
from f3hw.cli.flow import exported
from f3hw.cli.parts import Outcome, command, output_option
from f3hw.options import Hardware, Reading

_bits = click.option("--bits", type=int, help="Word length, 4 to 16. [8, or 6 where the gates are tables]")
_p = click.option("--p", type=float, help="The norm's parameter, if it has one.")


@command("simulate", Reading)
@click.argument("name")
@click.argument("data")
@output_option("A .csv or .vcd file. [CSV on standard output]", required=False)
@_bits
@_p
def simulate(name: str, data: str, output: str | None = None, **options: Any) -> Outcome:
    """Clock a table of j and k, or d, through a flip-flop, float and fixed-point side by side."""
    trace = f3hw.simulate_flipflop(name, data, output, **options)
    clocks = len(trace.q_code)
    drift = float(abs(trace.drift).max())
    facts = {"about": trace.fixed.about, "clocks": clocks, "drift": drift}
    if not output:
        return Outcome(facts | trace.columns(), text=trace.csv)
    lines = [("Model", trace.fixed.about), ("Drift", f"at most {drift:.2f} steps in {clocks:,} clocks")]
    return Outcome(facts | {"file": output}, [*lines, ("File", output)])


@command("plot", Reading)
@click.argument("name")
@click.argument("data", required=False)
@output_option("A .png, .svg or .pdf file. [NAME.png]", required=False)
@click.option("--view", multiple=True, help="waveform, drift, surface or neuron. May be repeated. [all]")
@_bits
@_p
@click.option("--q", type=float, help="The state that the surface and the bold neuron curve hold.")
def plot(name: str, output: str | None = None, **options: Any) -> Outcome:
    """Draw a flip-flop, on the inputs in DATA or on random ones."""
    output = output or f"{name}.png"
    f3hw.plot_flipflop(name, output, **options)
    return Outcome({"file": output}, [("File", output)])


@command("export", Hardware)
@click.argument("flipflop", metavar="NAME")
@output_option("The folder to write.")
@click.option("--as", "form", help="flipflop, neuron, or gate for the norm and its conorm. [flipflop]")
@_bits
@_p
@click.option("--q", type=float, help="A neuron's held state. [its default]")
@click.option("--name", help="The Verilog module's name.")
def export(flipflop: str, output: str, **options: Any) -> Outcome:
    """Write the Verilog of a flip-flop, a neuron or a pair of gates."""
    core = f3hw.export_flipflop(flipflop, output, **options)
    facts, lines, _ = exported(core, output)
    fixed = f3hw.load(Path(output, "fixed.json"))
    steps = max(fixed.score.max_error) / fixed.outputs[0].scale
    error = f"at most {steps:.2f} steps from the float value, on {fixed.score.rows:,} {fixed.score.basis}"
    return Outcome(facts | {"error_steps": steps}, [("Model", fixed.about), ("Error", error), *lines])


group = click.Group(
    "flipflop", [simulate, plot, export], help="Simulate, draw or export one flip-flop, such as jk-algebraic."
)
