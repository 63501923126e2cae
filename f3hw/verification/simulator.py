"""A core compiled by Verilator, and the two ways to run it.

cocotb's runner is not used. It gives no reason for a failed test, lets the user's COCOTB_ variables override its
arguments, and exits the process on a failure under pytest.
"""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from filelock import FileLock

from f3hw import progress
from f3hw.backends.core import Core
from f3hw.backends.packing import record_bytes
from f3hw.errors import ToolError, VerificationError
from f3hw.files import cache_folder
from f3hw.templates import render
from f3hw.tools.running import failure, run_tool
from f3hw.tools.verilator import Verilator, find_verilator

_VERILATOR_OPTIONS = (
    "--cc --exe --vpi --prefix Vtop -o simulation -Mdir . -Wno-fatal --timescale 1ns/1ps --output-split 0 --no-timing"
)
_LINKER_FLAGS = "-Wl,-rpath,cocotb_libs -Lcocotb_libs -lcocotbvpi_verilator"
# Light optimisation, in one translation unit, trades simulation speed for a short build.
_MAKE_VARIABLES = ("OPT_FAST=-O1", "OPT_GLOBAL=-O0", "VM_PARALLEL_BUILDS=0")
_RESULTS_FILE = "results.xml"


class Simulator:
    """Builds in `folder`. With `trace`, each run leaves its waveform in `waveform`."""

    def __init__(
        self, core: Core, sources: Sequence[bytes], folder: Path, trace: bool = False, flags: Sequence[str] = ()
    ) -> None:
        self.core = core
        self.folder = folder
        self.trace = trace
        self.waveform = folder / "dump.vcd"
        self._trace_flags = ["--trace"] if trace else []
        verilator = find_verilator()
        self.version = verilator.version
        with progress.task("Compiling with Verilator"):
            command = [verilator.program, *_VERILATOR_OPTIONS.split(), "--top-module", core.top, *self._trace_flags]
            command += [*flags, "-LDFLAGS", _LINKER_FLAGS, *self._write_files(sources)]
            run_tool("Verilator", command, folder, verilator.environment)
            self._make(verilator)

    def _write_files(self, sources: Sequence[bytes]) -> list[str]:
        """Returns the names of those that Verilator reads."""
        from cocotb_tools import config

        core = self.core
        folder = self.folder
        (folder / "cocotb_libs").symlink_to(config.libs_dir)
        shutil.copy(config.share_dir / "lib" / "verilator" / "verilator.cpp", folder / "cocotb_main.cpp")
        stimulus_bytes, response_bytes = record_bytes(core)
        harness = render("harness.cpp", core=core, stimulus_bytes=stimulus_bytes, response_bytes=response_bytes)
        # Only the ports are visible to cocotb, which leaves Verilator free to optimise the rest.
        ports = ("clk", *core.input_ports, *core.output_ports)
        visible = "".join(f'public_flat_rw -module "{core.top}" -var "{port}"\n' for port in ports)
        files = {"harness.cpp": harness.encode(), "ports.vlt": f"`verilator_config\n{visible}".encode()}
        files |= {f"source{number}.v": source for number, source in enumerate(sources)}
        for name, content in files.items():
            (folder / name).write_bytes(content)
        return list(files)

    def _make(self, verilator: Verilator) -> None:
        """Verilator's runtime takes longer to compile than most cores, so its objects are cached."""
        toolchain = f"{verilator.program} {verilator.version} {self.trace}"
        cache = cache_folder("runtime", hashlib.sha256(toolchain.encode()).hexdigest()[:16])
        lock = FileLock(cache / "lock")
        with lock:
            cached = [shutil.copyfile(path, self.folder / path.name) for path in cache.glob("verilated*.o")]
        make = ["make", "-j", str(os.cpu_count()), "-f", "Vtop.mk", *_MAKE_VARIABLES]
        run_tool("the C++ build", make, self.folder, verilator.environment)
        if cached:
            return
        with lock:
            for path in self.folder.glob("verilated*.o"):
                # Renamed into place, so that an interrupted copy is never taken for an object.
                partial = cache / "partial"
                shutil.copyfile(path, partial)
                partial.replace(cache / path.name)

    def bulk(self, stimulus: np.ndarray) -> np.ndarray:
        """One record of response for each record of stimulus; fewer if the core stops answering."""
        stimulus.tofile(self.folder / "stimulus.bin")
        run_tool("the simulation", ["./simulation", "--bulk"], self.folder)
        _, response_bytes = record_bytes(self.core)
        return np.fromfile(self.folder / "response.bin", dtype=np.uint8).reshape(-1, response_bytes)

    def bench(self, module: str, scenario: dict[str, Any]) -> int:
        """Run the cocotb tests in `module`, which read scenario.json. Returns how many passed."""
        environment = _cocotb_environment(self.core.top, module)
        (self.folder / "scenario.json").write_text(json.dumps(scenario))
        results = self.folder / _RESULTS_FILE
        results.unlink(missing_ok=True)
        done = run_tool("cocotb", ["./simulation", *self._trace_flags], self.folder, environment, check=False)
        # cocotb exits with 0 whatever happens, so only its results file counts.
        passed = _count_passed(results) if results.exists() else 0
        if not passed:
            raise VerificationError(f"the cocotb bench ran no test, which proves nothing. {failure('It', done)}")
        return passed


def _cocotb_environment(top: str, module: str) -> dict[str, str]:
    from cocotb_tools import config
    from find_libpython import find_libpython

    library = find_libpython()
    if library is None:
        raise ToolError("cocotb needs Python's shared library, libpython, and this Python has none")
    # Absolute, since the bench runs in another folder.
    import_path = [Path(entry).absolute() for entry in (str(Path(__file__).parents[2]), *sys.path)]
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("COCOTB_", "GPI_"))}
    return inherited | {
        "GPI_USERS": f"{library};{config.pygpi_entry_point()}",
        "PYGPI_PYTHON_BIN": sys.executable,
        "PYTHONPATH": os.pathsep.join(map(str, import_path)),
        "COCOTB_TOPLEVEL": top,
        "COCOTB_TEST_MODULES": module,
        "COCOTB_RESULTS_FILE": _RESULTS_FILE,
        "COCOTB_RANDOM_SEED": "1",
        "COCOTB_REWRITE_ASSERTION_FILES": "",
        "TOPLEVEL_LANG": "verilog",
    }


def _count_passed(results: Path) -> int:
    """Raises the first failure in a JUnit file."""
    cases = list(ElementTree.parse(results).iter("testcase"))
    for case in cases:
        for problem in (*case.iter("failure"), *case.iter("error")):
            reason = problem.get("error_msg") or problem.get("message") or problem.text or ""
            raise VerificationError(f"the bench test {case.get('name')} failed: {reason.strip()}")
    return sum(case.find("skipped") is None for case in cases)
