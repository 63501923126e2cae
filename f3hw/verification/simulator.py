"""A core compiled by Verilator, and the two ways to run it."""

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
from f3hw.tools.verilator import find_verilator


class Simulator:
    """Builds in `folder`. With `trace`, each run leaves its waveform in `waveform`."""

    def __init__(
        self, core: Core, sources: Sequence[bytes], folder: Path, trace: bool = False, flags: Sequence[str] = ()
    ) -> None:
        self.core, self.folder, self.trace, self.waveform = core, folder, trace, folder / "dump.vcd"
        verilator = find_verilator()
        self.version = verilator.version
        with progress.task("Compiling with Verilator"):
            options = f"--cc --exe --vpi --prefix Vtop -o simulation -Mdir . --top-module {core.top} -Wno-fatal"
            options += " --timescale 1ns/1ps --output-split 0 --no-timing" + " --trace" * trace
            linking = ["-LDFLAGS", "-Wl,-rpath,cocotb_libs -Lcocotb_libs -lcocotbvpi_verilator"]
            command = [verilator.program, *options.split(), *flags, *linking, *self._lay_out(sources)]
            run_tool("Verilator", command, folder, verilator.environment)
            self._make(verilator.environment, f"{verilator.program} {verilator.version} {trace}")

    def _lay_out(self, sources: Sequence[bytes]) -> list[str]:
        from cocotb_tools import config

        core, folder = self.core, self.folder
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

    def _make(self, environment: dict[str, str], toolchain: str) -> None:
        """Verilator's own runtime takes longer to compile than most cores, so its objects are cached."""
        cache = cache_folder("runtime", hashlib.sha256(toolchain.encode()).hexdigest()[:16])
        lock = FileLock(cache / "lock")
        with lock:
            cached = [shutil.copyfile(path, self.folder / path.name) for path in cache.glob("verilated*.o")]
        make = [
            "make",
            "-j",
            str(os.cpu_count()),
            "-f",
            "Vtop.mk",
            "OPT_FAST=-O1",
            "OPT_GLOBAL=-O0",
            "VM_PARALLEL_BUILDS=0",
        ]
        run_tool("the C++ build", make, self.folder, environment)
        with lock:
            for path in [] if cached else self.folder.glob("verilated*.o"):
                Path(shutil.copyfile(path, cache / "partial")).replace(cache / path.name)

    def bulk(self, stimulus: np.ndarray) -> np.ndarray:
        """One record of response for each record of stimulus; fewer if the core stops answering."""
        stimulus.tofile(self.folder / "stimulus.bin")
        run_tool("the simulation", ["./simulation", "--bulk"], self.folder)
        return np.fromfile(self.folder / "response.bin", dtype=np.uint8).reshape(-1, record_bytes(self.core)[1])

    def bench(self, module: str, scenario: dict[str, Any]) -> int:
        """Run the cocotb tests in `module`, which read scenario.json. Returns how many passed."""
        from cocotb_tools import config
        from find_libpython import find_libpython

        library = find_libpython()
        if library is None:
            raise ToolError("cocotb needs Python's shared library, libpython, and this Python has none")
        (self.folder / "scenario.json").write_text(json.dumps(scenario))
        (results := self.folder / "results.xml").unlink(missing_ok=True)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("COCOTB_", "GPI_"))}
        environment = inherited | {
            "GPI_USERS": f"{library};{config.pygpi_entry_point()}",
            "PYGPI_PYTHON_BIN": sys.executable,
            "PYTHONPATH": os.pathsep.join(
                str(Path(entry).absolute()) for entry in [str(Path(__file__).parents[2]), *sys.path]
            ),
            "COCOTB_TOPLEVEL": self.core.top,
            "COCOTB_TEST_MODULES": module,
            "COCOTB_RESULTS_FILE": results.name,
            "COCOTB_RANDOM_SEED": "1",
            "COCOTB_REWRITE_ASSERTION_FILES": "",
            "TOPLEVEL_LANG": "verilog",
        }
        command = ["./simulation", *["--trace"] * self.trace]
        done = run_tool("cocotb", command, self.folder, environment, check=False)
        # cocotb exits with 0 whatever happens, so only its results file counts.
        cases = list(ElementTree.parse(results).iter("testcase")) if results.exists() else []
        for case in cases:
            for problem in (*case.iter("failure"), *case.iter("error")):
                reason = problem.get("error_msg") or problem.get("message") or problem.text or ""
                raise VerificationError(f"the bench test {case.get('name')} failed: {reason.strip()}")
        passed = sum(case.find("skipped") is None for case in cases)
        if not passed:
            raise VerificationError(f"the cocotb bench ran no test, which proves nothing. {failure('It', done)}")
        return passed
