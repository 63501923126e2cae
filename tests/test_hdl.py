import runpy
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_ready_made_cores_are_not_stale():
    fresh = runpy.run_path(ROOT / "hdl" / "generate.py")["files"]()
    stored = {path.name: path.read_text("utf-8") for path in (ROOT / "hdl").iterdir() if path.suffix in (".v", ".core")}
    assert [name for name in fresh | stored if fresh.get(name) != stored.get(name)] == [], "run `make hdl`"


def test_the_ready_made_cores_pass_their_own_bench(program, monkeypatch):
    program("iverilog")
    monkeypatch.delenv("PYTEST_CURRENT_TEST")
    done = subprocess.run([sys.executable, ROOT / "sim" / "run.py"], capture_output=True, text=True)
    assert done.returncode == 0 and "12 of 12 cores passed" in done.stdout, done.stdout[-3000:]
