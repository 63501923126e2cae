"""A Verilog bench with its vectors inside, for people on other simulators."""

from itertools import accumulate

from f3hw.templates import render
from f3hw.verification.simulation import Exported, Vectors

_RANDOM_VECTORS = 250  # each is written out in the bench, which should stay small
_RESPONSE_PORTS = {"axis": "m_axis_tdata", "bare": "y", "flipflop": "q"}


def portable_bench(exported: Exported) -> str:
    core = exported.core
    vectors = Vectors.choose(exported, None, _RANDOM_VECTORS)
    stimulus, expected = vectors.words(slice(None))
    if core.interface == "flipflop":
        # The bench drives all of its ports from one word.
        *lsbs, bits = accumulate(core.input_ports.values(), initial=0)
        stimulus = [sum(code << lsb for code, lsb in zip(row, lsbs, strict=True)) for row in vectors.codes.tolist()]
    else:
        bits = core.input_ports["s_axis_tdata" if core.interface == "axis" else "x"]
    pairs = list(zip(stimulus, expected, strict=True))
    return render("bench.v", core=core, vectors=pairs, stimulus_bits=bits, response=_RESPONSE_PORTS[core.interface])
