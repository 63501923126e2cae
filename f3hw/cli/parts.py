"""What all commands share: options made from `f3hw.options`, progress, and the two forms of output."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, fields, is_dataclass
from functools import wraps
from typing import Any, NamedTuple

import click

from f3hw import progress


class Outcome(NamedTuple):
    facts: dict[str, Any]  # for --json
    lines: Sequence[tuple[str, str]] = ()  # for a person ...
    text: Callable[[], str] | None = None  # ... or for another program


def _option(entry: Any) -> Callable[[Any], Any]:
    flag, kind, about = entry.name.replace("_", "-"), entry.metadata["kind"], entry.metadata["about"]
    if kind is bool:
        return click.option(
            f"--{flag}/--no-{flag}" if entry.default is None else f"--{flag}", is_flag=True, default=None, help=about
        )
    about += f" [{entry.default}]" if entry.default not in (None, ()) else ""
    return click.option(f"--{flag}", type=kind, multiple=entry.metadata["many"], help=about)


def command(name: str, *groups: Any) -> Callable[[Callable[..., Outcome]], click.Command]:
    """A command with the options of `groups`. Those that the user leaves out are not passed on."""

    def make(function: Callable[..., Outcome]) -> click.Command:
        @wraps(function)
        def run(as_json: bool, **arguments: Any) -> None:
            with progress.shown():
                outcome = function(**{key: value for key, value in arguments.items() if value not in (None, ())})
            _show(outcome, as_json)

        own, run.__click_params__ = getattr(function, "__click_params__", []), []  # type: ignore[attr-defined]
        click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")(run)
        for entry in reversed([entry for group in groups for entry in fields(group)]):
            _option(entry)(run)
        run.__click_params__ += own  # type: ignore[attr-defined]
        return click.command(name)(run)

    return make


def _plain(value: Any) -> Any:
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else str(value)


def _show(outcome: Outcome, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(outcome.facts, default=_plain))
    elif outcome.text:
        click.echo(outcome.text(), nl=False)
    else:
        width, previous = max(len(label) for label, _ in outcome.lines), None
        for label, text in outcome.lines:
            printable = "".join(letter if letter.isprintable() else " " for letter in text)
            click.echo(f"{click.style((label * (label != previous)).ljust(width), bold=True)}  {printable}")
            previous = label


def output_option(about: str, required: bool = True) -> Callable[[Any], Any]:
    return click.option("-o", "--output", required=required, metavar="PATH", help=about)
