"""Checking Verilog against its fixed-point model, bit for bit."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from f3hw import progress
from f3hw.arrays import Ints
from f3hw.backends import packing
from f3hw.backends.core import Core
from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.formats import FixedFormat
from f3hw.circuit.interpreter import run
from f3hw.circuit.stimulus import clocked_vectors, stream_vectors, with_reset_and_enable
from f3hw.errors import VerificationError
from f3hw.tools.running import scratch_folder
from f3hw.verification.simulator import Simulator

BENCHES = {"axis": "f3hw.verification.bench_stream"} | dict.fromkeys(
    ("bare", "flipflop"), "f3hw.verification.bench_clocked"
)
_BENCH_CLOCKS = 300
_MOST_CLOCKS = 20_000_000  # of a folded core's bulk run


class Mismatch(VerificationError):
    """`waveform` is a VCD of the failing run."""

    def __init__(self, message: str, waveform: bytes) -> None:
        super().__init__(message)
        self.waveform = waveform


@dataclass(frozen=True)
class Exported:
    core: Core
    fixed: FixedModel
    sources: tuple[bytes, ...]


@dataclass(frozen=True)
class Simulation:
    vectors: int
    coverage: str
    bench_tests: int
    simulator: str


@dataclass(frozen=True)
class Vectors:
    core: Core
    coverage: str
    codes: Ints
    results: Ints
    stimulus: np.ndarray
    expected: np.ndarray

    @classmethod
    def choose(cls, exported: Exported, data: Ints | None, count: int | None) -> "Vectors":
        core, fixed, sizes = exported.core, exported.fixed, packing.record_bytes(exported.core)
        if core.interface == "flipflop":
            codes, coverage = clocked_vectors(fixed.circuit, count)
            results = run(with_reset_and_enable(fixed.circuit), codes)
            stimulus = codes.astype("<u4", order="C").view(np.uint8)
        else:
            affordable = _MOST_CLOCKS // core.interval if core.interval > 1 else None
            codes, coverage = stream_vectors(fixed.circuit.inputs, data, count or affordable)
            # Junk in the padding shows that the core ignores it.
            junk = np.arange(len(codes))[:, None] << [field.width for field in core.inputs]
            results, stimulus = (fixed.run(codes), packing.pack(codes + junk, core.inputs, core.interface, sizes[0]))
        return cls(
            core, coverage, codes, results, stimulus, packing.pack(results, core.outputs, core.interface, sizes[1])
        )

    def words(self, chosen: Ints | slice) -> tuple[list[int], list[int]]:
        """The values of the input bus and of the output bus."""
        return packing.as_integers(self.stimulus[chosen]), packing.as_integers(self.expected[chosen])

    def scenario(self) -> dict:
        core, count = self.core, max(_BENCH_CLOCKS // self.core.interval, 4)
        if core.interface == "flipflop":
            stimulus: list = [dict(zip(core.input_ports, row, strict=True)) for row in self.codes[:count].tolist()]
            _, expected = self.words(slice(count))
        else:
            words, expected = self.words(np.random.default_rng(0).integers(len(self.codes), size=count))
            stimulus = [{"x": word} for word in words] if core.interface == "bare" else words
        timing = {"latency": core.latency, "interval": core.interval, "output": next(iter(core.output_ports))}
        return {"stimulus": stimulus, "expected": expected, **timing}

    def lead_up_to(self, index: int) -> np.ndarray:
        """Enough stimulus to show one vector's failure: a flip-flop's since its last reset."""
        clocked = self.core.interface == "flipflop"
        start = np.flatnonzero(self.codes[: index + 1, 0])[-1] if clocked else max(index - 3, 0)
        return self.stimulus[start : index + 1]

    def complaint(self, index: int, response: np.ndarray) -> str:
        core = self.core
        given = _describe(core.inputs, self.codes[index, -len(core.inputs) :])
        wanted = _describe(core.outputs, self.results[index])
        if index >= len(response):
            return f"the Verilog gives no result for {given}, where the model gives {wanted}"
        seen = packing.unpack(packing.as_integers(response[[index]])[0], core.outputs, core.interface)
        return f"for {given} the Verilog gives {_describe(core.outputs, seen)}, and the model {wanted}"


def _describe(fields: Sequence[FixedFormat], codes: Sequence[int] | Ints) -> str:
    pairs = zip(fields, codes, strict=True)
    return ", ".join(f"{field.name} = {field.decode(code):.6g} (code {code})" for field, code in pairs)


def simulate(
    exported: Exported, data: Ints | None = None, count: int | None = None, flags: Sequence[str] = ()
) -> Simulation:
    """The bulk run, then the cocotb bench. `count` replaces the default number of random vectors."""
    tests = Vectors.choose(exported, data, count)
    core, sources, codes = exported.core, exported.sources, tests.codes
    with scratch_folder() as folder, scratch_folder() as second_folder:
        simulator = Simulator(core, sources, folder, flags=flags)
        with progress.task(f"Simulating {len(codes):,} vectors"):
            response = simulator.bulk(tests.stimulus)
        differs = (response != tests.expected[: len(response)]).any(axis=1)
        if wrong := int(differs.sum()) + len(codes) - len(response):
            first = int(np.append(differs, True).argmax())
            traced = Simulator(core, sources, second_folder, trace=True, flags=flags)
            traced.bulk(tests.lead_up_to(first))
            message = f"{wrong:,} of {len(codes):,} vectors differ: {tests.complaint(first, response)}"
            raise Mismatch(message, traced.waveform.read_bytes())
        try:
            with progress.task("Running the cocotb bench"):
                passed = simulator.bench(BENCHES[core.interface], tests.scenario())
        except VerificationError as error:
            traced = Simulator(core, sources, second_folder, trace=True, flags=flags)
            with suppress(VerificationError):
                traced.bench(BENCHES[core.interface], tests.scenario())
            raise Mismatch(str(error), traced.waveform.read_bytes() if traced.waveform.exists() else b"") from None
    return Simulation(len(codes), tests.coverage, passed, f"Verilator {simulator.version}")
