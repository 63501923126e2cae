"""Run the cocotb bench on the cores in hdl/, or on those named. Needs cocotb 2 and a simulator, and not f3hw.

python sim/run.py
SIM=verilator python sim/run.py jk_algebraic_flipflop8
"""

import os
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from cocotb_tools.runner import get_results, get_runner

HDL = Path(__file__).parents[1] / "hdl"


def passes(source):
    runner, latency = get_runner(os.environ.get("SIM", "icarus")), re.search(r"Latency: (\d+)", source.read_text())[1]
    with TemporaryDirectory() as folder:
        runner.build(sources=[source], hdl_toplevel=source.stem, build_dir=folder, timescale=("1ns", "1ps"))
        tests, failures = get_results(runner.test("bench", source.stem, seed=1, extra_env={"LATENCY": latency}))
    return tests > 0 and not failures


if __name__ == "__main__":
    sources = [HDL / f"{name}.v" for name in sys.argv[1:]] or sorted(HDL.glob("*.v"))
    failed = [source.stem for source in sources if not passes(source)]
    print(f"{len(sources) - len(failed)} of {len(sources)} cores passed", *failed, sep="\nfailed: ")
    sys.exit(bool(failed) or not sources)
