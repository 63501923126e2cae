"""The command line: thin commands over the library."""

import logging
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import click

from f3hw import __version__, progress
from f3hw.cli import flipflops, flow, rules
from f3hw.errors import F3hwError

_EXIT_INTERRUPTED = 130  # 128 + SIGINT, as shells report it


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(__version__, prog_name="f3hw")
def commands() -> None:
    """From data to small, verified FPGA circuits. Start with: f3hw build data.csv -o out"""


for _command in (*flow.COMMANDS, *rules.COMMANDS, flipflops.group):
    commands.add_command(_command)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(f"note: {record.getMessage()}", file=sys.stderr)


@contextmanager
def _sigterm_as_ctrl_c() -> Iterator[None]:
    """So that a job that a scheduler ends keeps its model too."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def main(arguments: list[str] | None = None) -> int:
    """Any failure ends in one message. F3HW_DEBUG=1 adds its traceback."""
    progress.log.handlers = [_Notes()]
    try:
        with _sigterm_as_ctrl_c():
            return commands.main(arguments, "f3hw", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort as abort:
        detail = str(abort.__cause__ or "")
        click.echo(f"interrupted; {detail}" if detail else "interrupted", err=True)
        return _EXIT_INTERRUPTED
    except Exception as error:
        if os.environ.get("F3HW_DEBUG"):
            traceback.print_exc()
        click.echo(f"error: {_explain(error)}", err=True)
        return 1


def _explain(error: Exception) -> str:
    if isinstance(error, F3hwError):
        return str(error)
    if isinstance(error, OSError):
        reason = error.strerror or str(error)
        return f"{reason}: {error.filename}" if error.filename else reason
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"{type(error).__name__}: {error}. This is a bug in f3hw; F3HW_DEBUG=1 shows where"
