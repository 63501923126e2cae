"""What the benchmarks share."""

import io
import os
import sys
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from time import perf_counter

import numpy as np

from f3hw.api.folders import read_exported
from f3hw.backends import packing
from f3hw.circuit.formats import decode, encode
from f3hw.data.columns import dataset_from
from f3hw.data.tables import read_table
from f3hw.options import Columns
from f3hw.tools.running import scratch_folder
from f3hw.verification.simulator import Simulator

LOGIC_ONLY = {"interface": "bare", "dsp": False, "bram": False}
DOCS = Path(__file__).parents[1] / "docs"
# Each published table, and its targets where they are not the last column.
TABLES = {
    "Hahn1.dat": "1",
    "Thurber.dat": "1",
    "Chwirut1.dat": "1",
    "graphite_LGM50_ocp_Chen2020.csv": None,
    "ecm_example_ocv.csv": None,
    "Concrete_Data.csv": None,
    "yacht_hydrodynamics.data": None,
    "ENB2012_data.xlsx": "Y1,Y2",
    "winequality-red.csv": None,
    "auto-mpg.data": "1",
}


def published(*parts):
    if "F3HW_DATA" not in os.environ:
        sys.exit("Set F3HW_DATA to the folder of published tables. docs/benchmarks.md lists them.")
    return Path(os.environ["F3HW_DATA"], *parts)


def dataset(name):
    return dataset_from(read_table(published("data", name)), Columns(TABLES.get(name), task="regress"))


def simulated(folder, x):
    exported = read_exported(folder)
    core = exported.core
    with scratch_folder() as scratch:
        stimulus = packing.pack(encode(core.inputs, x), core.inputs, "bare", packing.record_bytes(core)[0])
        words = packing.as_integers(Simulator(core, exported.sources, scratch).bulk(stimulus))
    return decode(core.outputs, np.array([packing.unpack(word, core.outputs, "bare") for word in words]))[:, 0]


def timed(function, *arguments, **keywords):
    began = perf_counter()
    result = function(*arguments, **keywords)
    return perf_counter() - began, result


@contextmanager
def one_core():
    """Pins this thread, and those that it starts."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def row(*cells):
    print("|", " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def heading(title, *columns):
    print(f"\n{title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def verdict(met):
    return "met" if met else "MISSED"


def run(*tables):
    """Print the tables that the command line names, or all of them."""
    by_name = {table.__name__: table for table in tables}
    if unknown := set(sys.argv[1:]) - set(by_name):
        sys.exit(f"There is no table {unknown.pop()!r}. The tables are: {', '.join(by_name)}")
    for name in sys.argv[1:] or by_name:
        by_name[name]()


@contextmanager
def into_page(name, section):
    """What the block prints replaces the marked section of a page in docs/."""
    with redirect_stdout(io.StringIO()) as printed:
        yield
    page, start, end = DOCS / name, f"<!-- {section} -->", f"<!-- end of {section} -->"
    before, rest = page.read_text(encoding="utf-8").split(start)
    page.write_text(f"{before}{start}{printed.getvalue()}\n{end}{rest.split(end)[1]}", encoding="utf-8")
    print(printed.getvalue())
