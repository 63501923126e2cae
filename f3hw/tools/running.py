"""Running external tools."""

import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from f3hw import progress
from f3hw.errors import ToolError
from f3hw.files import cache_folder

_PACKAGE_OF = {"icepack": "nextpnr-ice40", "ecppack": "nextpnr-ecp5", "sby": "yosys"}
_QUOTED_LINES = 6  # of a failed tool's log: enough for the cause, and few enough to read


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Tools work in a separate folder, on plain relative names: they trip over users' paths."""
    with TemporaryDirectory(prefix="f3hw-") as folder:
        yield Path(folder)


def run_tool(
    name: str, command: Sequence[str], folder: Path, environment: Mapping[str, str] | None = None, check: bool = True
) -> subprocess.CompletedProcess[str]:
    """Run a tool to its end. All that it prints is in `stdout`."""
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise ToolError(f"cannot run {name}: {error.strerror}") from None
    if check and done.returncode:
        raise failure(name, done)
    return done


def failure(name: str, done: subprocess.CompletedProcess[str]) -> ToolError:
    lines = done.stdout.strip().splitlines()
    errors = [line for line in lines if "error" in line.lower()]
    excerpt = errors[:_QUOTED_LINES] or lines[-_QUOTED_LINES:]
    return ToolError("\n".join([f"{name} failed with exit status {done.returncode}:", *excerpt]))


def run_yowasp(
    tool: str, arguments: Sequence[str], folder: Path, check: bool = True
) -> subprocess.CompletedProcess[str]:
    """Run yosys, nextpnr or a packer from the YoWASP packages that were installed with f3hw."""
    package = "yowasp-" + _PACKAGE_OF.get(tool, tool)
    module = package.replace("-", "_")
    function = "run_" + tool.replace("-", "_")
    command = [sys.executable, "-c", f"import sys, {module} as m; sys.exit(m.{function}(sys.argv[1:]))"]
    compiled_marker = cache_folder("tools") / f"{tool}-{version(package)}"
    if tool == "yosys" and not compiled_marker.exists():
        with progress.task("Compiling yosys for this machine, which takes about a minute, once"):
            run_tool(tool, [*command, "-V"], folder)
        compiled_marker.touch()
    return run_tool(tool, [*command, *arguments], folder, check=check)


def run_yosys(script: str, folder: Path) -> str:
    (folder / "script.ys").write_text(script, encoding="utf-8")
    return run_yowasp("yosys", ["-q", "-s", "script.ys"], folder).stdout
