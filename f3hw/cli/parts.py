"""What all commands share: options made from `f3hw.options`, progress, and the two forms of output."""

import json
from collections.abc import Callable, Sequence
from dataclasses import Field, asdict, fields, is_dataclass
from functools import wraps
from typing import Any, NamedTuple

import click

from f3hw import progress


class Outcome(NamedTuple):
    facts: dict[str, Any]  # for --json
    lines: Sequence[tuple[str, str]] = ()  # for a person ...
    text: Callable[[], str] | None = None  # ... or for another program


def _option(field: Field) -> Callable[[Any], Any]:
    """The Click option for a field of one of the groups in `f3hw.options`."""
    name = field.name.replace("_", "-")
    kind = field.metadata["kind"]
    about = field.metadata["about"]
    if kind is bool:
        flag = f"--{name}/--no-{name}" if field.default is None else f"--{name}"
        return click.option(flag, is_flag=True, default=None, help=about)
    if field.default not in (None, ()):
        about += f" [{field.default}]"
    return click.option(f"--{name}", type=kind, multiple=field.metadata["many"], help=about)


def command(name: str, *groups: Any) -> Callable[[Callable[..., Outcome]], click.Command]:
    """A command with the options of `groups`. Those that the user leaves out are not passed on."""

    def make(function: Callable[..., Outcome]) -> click.Command:
        @wraps(function)
        def run(as_json: bool, **arguments: Any) -> None:
            given = {key: value for key, value in arguments.items() if value not in (None, ())}
            with progress.shown():
                outcome = function(**given)
            _show(outcome, as_json)

        # Click lists parameters in the reverse of this order: the function's first, and --json last.
        run.__click_params__ = []  # type: ignore[attr-defined]
        click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")(run)
        for field in reversed([field for group in groups for field in fields(group)]):
            _option(field)(run)
        run.__click_params__ += getattr(function, "__click_params__", [])  # type: ignore[attr-defined]
        return click.command(name)(run)

    return make


def _to_json(value: Any) -> Any:
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else str(value)


def _show(outcome: Outcome, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(outcome.facts, default=_to_json))
    elif outcome.text:
        click.echo(outcome.text(), nl=False)
    else:
        _show_lines(outcome.lines)


def _show_lines(lines: Sequence[tuple[str, str]]) -> None:
    """Two columns. A label that repeats is shown once, and no control character reaches the terminal."""
    width = max(len(label) for label, _ in lines)
    previous = None
    for label, text in lines:
        heading = "" if label == previous else label
        printable = "".join(letter if letter.isprintable() else " " for letter in text)
        click.echo(f"{click.style(heading.ljust(width), bold=True)}  {printable}")
        previous = label


def output_option(about: str, required: bool = True) -> Callable[[Any], Any]:
    return click.option("-o", "--output", required=required, metavar="PATH", help=about)
