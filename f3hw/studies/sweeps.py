"""Many independent trials, on local cores or a Dask cluster, resumed after an interruption."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import joblib

from f3hw import __version__, progress
from f3hw.data.csv_text import csv_text
from f3hw.errors import ToolError
from f3hw.files import require_writable, write_files
from f3hw.report.pages import Section, page
from f3hw.training.search import available_threads

Row = dict[str, Any]

_CONNECT_SECONDS = 10  # longer bears a slower scheduler, and is slower to report a wrong address
_DIGEST_DIGITS = 16  # short for a file name, and still far from a collision


@dataclass(frozen=True)
class Study:
    """`tables` holds the rows of each CSV file, and `findings` the report's summary."""

    folder: Path
    files: tuple[str, ...]
    findings: tuple[tuple[str, str], ...]
    tables: dict[str, list[Row]] = field(repr=False)


@contextmanager
def _local_executor(jobs: int | None) -> Iterator[Executor]:
    # Unlike the standard pool, this one does not run the user's script again in each worker.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(available_threads(jobs))
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _dask_executor(scheduler: str) -> Iterator[Executor]:
    try:
        from distributed import Client

        client = Client(scheduler, timeout=_CONNECT_SECONDS)
    except ImportError:
        raise ToolError("--scheduler needs Dask. Install f3hw with its `dask` extra") from None
    except (OSError, ValueError) as error:
        raise ToolError(f"cannot reach the Dask scheduler at {scheduler}: {error}") from None
    with client:
        yield client.get_executor(pure=False)


def _file_name(case: tuple) -> str:
    digest = hashlib.sha256(repr(case).encode()).hexdigest()
    return f"{digest[:_DIGEST_DIGITS]}.json"


def _csv_of(rows: Sequence[Row]) -> str:
    return csv_text({column: [row[column] for row in rows] for column in rows[0]})


@dataclass(frozen=True)
class Sweep:
    folder: Path
    scheduler: str | None = None
    jobs: int | None = None

    def _executor(self) -> AbstractContextManager[Executor]:
        return _local_executor(self.jobs) if self.scheduler is None else _dask_executor(self.scheduler)

    def run(self, trial: Callable[..., Any], cases: Sequence[tuple], given: tuple = ()) -> list[Any]:
        """`trial(*given, *case)` for each case. Its result must be plain JSON, and is kept as soon as it is there."""
        require_writable(self.folder, ["study.html"])
        identity = joblib.hash((__version__, trial.__name__, given))
        journal = self.folder / ".f3hw-trials" / identity
        paths = [journal / _file_name(case) for case in cases]
        due = {path: case for path, case in zip(paths, cases, strict=True) if not path.exists()}
        if due:
            with self._executor() as executor, progress.task(f"Running {len(due)} of {len(cases)} trials") as report:
                futures = {executor.submit(trial, *given, *case): path for path, case in due.items()}
                for done, future in enumerate(as_completed(futures), 1):
                    write_files(journal, {futures[future].name: json.dumps(future.result())})
                    report(done / len(due))
        return [json.loads(path.read_bytes()) for path in paths]

    def publish(
        self, title: str, findings: Sequence[tuple[str, str]], sections: Sequence[Section], **tables: list[Row]
    ) -> Study:
        files = {f"{name}.csv": _csv_of(rows) for name, rows in tables.items() if rows}
        files["study.html"] = page(title, findings, sections)
        write_files(self.folder, files)
        return Study(self.folder, tuple(files), tuple(findings), tables)
