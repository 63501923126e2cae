"""The commands from a table to a placed core."""

from typing import Any, cast

import click

import f3hw
from f3hw.cli.parts import Outcome, command, output_option
from f3hw.options import Checks, Columns, Hardware, Packaging, Precision, Reading, Studying, Training
from f3hw.report import summary

_MOST_RULES_SHOWN = 12  # so that the summary fits a screen
_board = click.option("--board", help="icebreaker or ulx3s: wrap the core in a UART, and write a bitstream.")


def fixed_facts(fixed: Any) -> dict[str, Any]:
    names = ("about", "budget", "score", "float_score", "inputs", "outputs", "unused_inputs", "notes")
    front = [{"cells": round(point.cells), "score": point.score} for point in fixed.front]
    return {name: getattr(fixed, name) for name in names} | {"front": front}


@command("build", Columns, Training, Precision, Packaging, Hardware, Checks, Reading)
@click.argument("source")
@output_option("The folder to write.")
@click.option("--data", metavar="PATH", help="The table, if SOURCE is a model.")
@_board
@click.option("--verify/--no-verify", default=True, help="Simulate the Verilog. [yes]")
@click.option("--synth/--no-synth", default=True, help="Synthesize, place and route. [yes]")
def build(source: str, output: str, **options: Any) -> Outcome:
    """Run every step, from a table or a model to a verified core."""
    done = f3hw.build(source, output, **options)
    facts = fixed_facts(done.fixed) | {
        name: getattr(done, name) for name in ("core", "verification", "synthesis", "bitstream", "folder", "files")
    }
    lines = summary.build_lines(done.fixed, done.core, done.verification, done.synthesis, done.bitstream)
    return Outcome(facts, [*lines, ("Files", f"{done.folder}/: {', '.join(done.files)}")])


@command("train", Columns, Training, Reading)
@click.argument("data")
@output_option("The model file to write: .json, or .fis for rules.")
def train(data: str, output: str, **options: Any) -> Outcome:
    """Train a model on a table."""
    model = f3hw.train(data, output, **options)
    log = cast(Any, model.training)
    facts = {name: getattr(log, name) for name in ("algorithm", "alpha", "stopped", "score", "notes")}
    lines = summary.model_lines(model)
    rules = f3hw.show_rules(model) if options.keys() & {"rules", "sets", "rbf"} else []
    if len(rules) <= _MOST_RULES_SHOWN:
        lines += [("Rule", text) for text in rules]
    lines += [("Note", note) for note in log.notes]
    return Outcome({"about": model.describe(), **facts, "file": output}, [*lines, ("File", output)])


@command("quantize", Precision, Hardware, Reading)
@click.argument("model")
@click.argument("data", required=False)
@output_option("The fixed-point model file to write.")
def quantize(model: str, output: str, data: str | None = None, **options: Any) -> Outcome:
    """Turn a float model into a circuit."""
    fixed = f3hw.quantize(model, data, output, **options)
    return Outcome(fixed_facts(fixed) | {"file": output}, [*summary.fixed_lines(fixed), ("File", output)])


def exported(core: Any, folder: str) -> Outcome:
    lines = summary.core_lines(core) + summary.port_lines(core.inputs, core.outputs, core)
    return Outcome(vars(core) | {"folder": folder}, [*lines, ("Folder", folder)])


@command("export", Packaging, Hardware)
@click.argument("fixed")
@output_option("The folder to write.")
def export(fixed: str, output: str, **options: Any) -> Outcome:
    """Write the Verilog of a fixed-point model."""
    return exported(f3hw.export(fixed, output, **options), output)


@command("verify", Checks, Reading)
@click.argument("folder")
@click.option("--data", metavar="PATH", help="A table whose rows to simulate as well.")
def verify(folder: str, **options: Any) -> Outcome:
    """Simulate a folder's Verilog against its fixed.json."""
    verification = f3hw.verify(folder, **options)
    return Outcome(vars(verification), summary.verification_lines(verification))


@command("synth", Hardware)
@click.argument("folder")
@_board
def synth(folder: str, **options: Any) -> Outcome:
    """Synthesize, place and route a folder's core."""
    done: Any = f3hw.synth(folder, **options)
    if "board" in options:
        return Outcome(vars(done), summary.synthesis_lines(done.synthesis) + summary.bitstream_lines(done))
    return Outcome(vars(done), summary.synthesis_lines(done))


@command("reload", Reading)
@click.argument("folder")
@click.argument("model")
@click.argument("data", required=False)
@output_option("The register image to write.")
def reload(folder: str, model: str, output: str, data: str | None = None, **options: Any) -> Outcome:
    """Write the register image that loads a retrained model into a folder's core."""
    image = f3hw.reload(folder, model, data, output, **options)
    facts, files = {"writes": len(image.writes), "files": image.files}, ", ".join(map(str, image.files))
    return Outcome(fixed_facts(image.fixed) | facts, [*summary.fixed_lines(image.fixed), ("Files", files)])


@command("predict", Reading)
@click.argument("model")
@click.argument("data")
@output_option("The CSV file to write. [standard output]", required=False)
@click.option("--serial", metavar="PORT", help="Run on the board at this port, such as /dev/ttyUSB1.")
def predict(model: str, data: str, output: str | None = None, **options: Any) -> Outcome:
    """Run a float or a fixed-point model on a table."""
    prediction = f3hw.predict(model, data, output, **options)
    facts = {"rows": len(prediction.values), "notes": prediction.notes}
    if output:
        return Outcome(facts | {"file": output}, [("File", f"{output}: {len(prediction.values):,} rows")])
    return Outcome(facts | {"outputs": prediction.columns()}, text=prediction.csv)


@command("study", Studying, Columns, Training, Precision, Hardware, Reading)
@click.argument("subject")
@click.option("--data", metavar="PATH", help="The table, if SUBJECT is a model.")
@output_option("The folder to write. Run again to resume.")
def study(subject: str, output: str, **options: Any) -> Outcome:
    """Measure what quantization costs on a table, or run an experiment.

    SUBJECT is a table, a model, or one of: bmam, inner-searches, neurons, rule-trainers, rule-norms.
    """
    done = f3hw.study(subject, output, **options)
    return Outcome(vars(done), [*done.findings, ("Files", f"{done.folder}/: {', '.join(done.files)}")])


COMMANDS = (build, train, quantize, export, verify, synth, reload, predict, study)
