"""The commands for rule bases."""

from typing import Any

import click

import f3hw
from f3hw.cli.parts import Outcome, command, output_option
from f3hw.options import Reading, Tuning


@command("rules")
@click.argument("model")
@output_option("A .png, .svg or .pdf file for its sets, or a .fis or .json file to convert it to.", required=False)
def rules(model: str, output: str | None = None) -> Outcome:
    """Print a rule base as sentences, draw it or convert it."""
    sentences = f3hw.show_rules(model, output)
    lines = [(str(number), text) for number, text in enumerate(sentences, 1)]
    return Outcome({"rules": sentences, "file": output}, [("File", output)] if output else lines)


@command("tune", Tuning, Reading)
@click.argument("model")
@click.argument("data")
@output_option("The .fis or .json file to write.")
def tune(model: str, data: str, output: str, **options: Any) -> Outcome:
    """Fit a rule base's weights or peaks to a table."""
    given = f3hw.load(model, "f3hw-model")
    tuned = f3hw.tune(given, data, output, **options)
    sentences = f3hw.show_rules(given)
    label = "Dropped" if options.get("drop") else "Can go"
    lines = [("MSE", f"{tuned.before:.4g} before, {tuned.after:.4g} after, on the rows that it was tuned on")]
    lines += [(label, f"rule {number}: {sentences[number - 1]}") for number in tuned.collapsed]
    facts = {"before": tuned.before, "after": tuned.after, "collapsed": tuned.collapsed, "file": output}
    return Outcome(facts, [*lines, ("File", output)])


COMMANDS = (rules, tune)
