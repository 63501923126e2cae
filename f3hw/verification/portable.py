"""A Verilog bench with its vectors inside, for people on other simulators."""

from itertools import accumulate

from f3hw.templates import render
from f3hw.verification.simulation import Exported, Vectors

_RANDOM_VECTORS = 250


def portable_bench(exported: Exported) -> str:
    core, tests = exported.core, Vectors.choose(exported, None, _RANDOM_VECTORS)
    stimulus, expected = tests.words(slice(None))
    bus, response = ("s_axis_tdata", "m_axis_tdata") if core.interface == "axis" else ("x", *core.output_ports)
    if core.interface == "flipflop":
        *places, bits = accumulate(core.input_ports.values(), initial=0)
        stimulus = [sum(code << at for code, at in zip(row, places, strict=True)) for row in tests.codes.tolist()]
    else:
        bits = core.input_ports[bus]
    vectors = list(zip(stimulus, expected, strict=True))
    return render("bench.v", core=core, vectors=vectors, stimulus_bits=bits, response=response)
