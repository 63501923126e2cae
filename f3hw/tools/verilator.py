"""Finding a Verilator that is new enough for cocotb, or installing one."""

import asyncio
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from f3hw import progress
from f3hw.errors import ToolError
from f3hw.files import cache_folder
from f3hw.tools.running import run_tool

OLDEST = "5.036"  # that cocotb supports
_ADVICE = f"Install {OLDEST} or newer, or pass --no-verify"


@dataclass(frozen=True)
class Verilator:
    program: str
    version: str
    environment: dict[str, str]  # in which it finds its make and compiler

    @property
    def is_supported(self) -> bool:
        return float(self.version) >= float(OLDEST)


def _probe(environment: dict[str, str]) -> Verilator | None:
    program = shutil.which("verilator", path=environment.get("PATH"))
    if program is None:
        return None
    answer = run_tool("verilator", [program, "--version"], Path(program).parent, environment, check=False).stdout
    found = re.search(r"Verilator (\d+\.\d+)", answer)
    return Verilator(program, found[1] if found else "0", environment)


def find_verilator() -> Verilator:
    """The one on PATH if it will do, or else conda-forge's, from the user's cache."""
    on_path = _probe(dict(os.environ))
    if on_path and on_path.is_supported:
        return on_path
    problem = f"Verilator {on_path.version} on PATH is too old" if on_path else "Verilator is not on PATH"
    prefix = cache_folder() / "verilator"
    _ensure_installed(prefix, problem)
    environment = {name: value for name, value in os.environ.items() if name != "VERILATOR_ROOT"}
    environment["PATH"] = os.pathsep.join([str(prefix / "bin"), os.environ.get("PATH", "")])
    installed = _probe(environment)
    if installed is None or not installed.is_supported:
        raise ToolError(f"the Verilator in {prefix} does not run. Delete that folder, and it is installed again")
    return installed


def _ensure_installed(prefix: Path, problem: str) -> None:
    """`problem` says why the Verilator on PATH will not do."""
    marker = prefix / "complete"
    with FileLock(cache_folder("locks") / "verilator"):
        if marker.exists():
            return
        if os.environ.get("F3HW_NO_DOWNLOAD"):
            raise ToolError(f"{problem}, and F3HW_NO_DOWNLOAD forbids fetching one. {_ADVICE}")
        progress.log.warning(
            f"{problem}. Installing conda-forge's into {prefix} (250 MB, once; F3HW_NO_DOWNLOAD=1 forbids this)"
        )
        with progress.task("Installing Verilator"):
            _install(prefix)
        marker.touch()


def _install(prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve

    async def fetch() -> None:
        records = await solve(["conda-forge"], [f"verilator>={OLDEST}"], virtual_packages=VirtualPackage.detect())
        await install(records, target_prefix=prefix, show_progress=False)

    try:
        # On a separate thread, because a notebook's thread already runs an event loop.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(asyncio.run, fetch()).result()
    except Exception as error:  # rattler's exceptions share no base class
        raise ToolError(f"cannot install Verilator: {error}. {_ADVICE}") from None
