"""Keeping what a command has made when it cannot finish."""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from f3hw.documents import dumps
from f3hw.errors import F3hwError
from f3hw.files import write_files


@dataclass
class Progress:
    """What there is so far. A model that came from a file is safe already, and is not listed."""

    model: Any = None
    fixed: Any = None


def _shown(given: Any, placeholder: str) -> str:
    return shlex.quote(os.fspath(given)) if isinstance(given, str | os.PathLike) else placeholder


def _save(progress: Progress, model_path: Path, fixed_path: Path, table: Any) -> str:
    """Returns how to go on."""
    files = {
        path.name: dumps(made) for path, made in ((model_path, progress.model), (fixed_path, progress.fixed)) if made
    }
    if not files:
        return ""
    write_files(fixed_path.parent, files, stale=[fixed_path.name])
    folder = _shown(fixed_path.parent, "")
    advice = []
    if progress.model:
        command = f"f3hw build {_shown(model_path, '')} --data {_shown(table, 'TABLE')} -o {folder}"
        advice.append(f"The trained model is kept: go on with `{command}` and a budget")
    if progress.fixed:
        command = f"f3hw build {_shown(fixed_path, '')} -o {folder}"
        advice.append(f"The best circuit so far is kept, and may not keep the budget: `{command}` builds it as it is")
    return ". ".join(advice)


@contextmanager
def keeping_progress(model_path: Path, fixed_path: Path, table: Any) -> Iterator[Progress]:
    """If the block fails or is interrupted, save its progress, and add to the message how to go on."""
    progress = Progress()
    try:
        yield progress
    except (F3hwError, KeyboardInterrupt) as stop:
        progress.fixed = getattr(stop, "best", None) or progress.fixed
        if advice := _save(progress, model_path, fixed_path, table):
            stop.args = (f"{stop}\n{advice}".strip(),)
        raise
