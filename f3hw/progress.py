"""Progress bars on stderr. The library is silent unless a caller asks for them with `shown`."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

log = logging.getLogger("f3hw")
_bars: ContextVar[Progress | None] = ContextVar("bars", default=None)
_ALMOST_DONE = 0.999  # Rich stops the clock of a bar that is full


@contextmanager
def shown() -> Iterator[None]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    bars = Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)
    token = _bars.set(bars)
    try:
        with bars:
            yield
    finally:
        _bars.reset(token)


@contextmanager
def task(description: str) -> Iterator[Callable[[float], None]]:
    """Show a bar while the block runs. The block may report the fraction that it has done."""
    bars = _bars.get()
    if bars is None:
        yield lambda _: None
        return
    if bars.disable and not bars.tasks:
        # Without a terminal, the outermost task gets a plain line instead.
        bars.console.print(description, markup=False, highlight=False)
    task_id = bars.add_task(description, total=None)
    try:
        yield lambda fraction: bars.update(task_id, total=1.0, completed=min(fraction, _ALMOST_DONE))
    finally:
        bars.remove_task(task_id)
