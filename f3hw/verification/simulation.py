"""Checking Verilog against its fixed-point model, bit for bit."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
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

BENCHES = {
    "axis": "f3hw.verification.bench_stream",
    "bare": "f3hw.verification.bench_clocked",
    "flipflop": "f3hw.verification.bench_clocked",
}
_BENCH_CLOCKS = 300  # cocotb is slow, so it checks the protocol and leaves the values to the bulk run
_MIN_BENCH_SAMPLES = 4  # so that even a slow core shows its interval
_MAX_BULK_CLOCKS = 20_000_000  # bounds the time of a folded core's bulk run
_LEAD_IN_VECTORS = 3  # shown before a failing vector, for context in its waveform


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
    """Input codes and the model's results, and both as the harness's records: `stimulus` and `expected`."""

    core: Core
    coverage: str
    codes: Ints
    results: Ints
    stimulus: np.ndarray
    expected: np.ndarray

    @classmethod
    def choose(cls, exported: Exported, data: Ints | None, count: int | None) -> "Vectors":
        core = exported.core
        fixed = exported.fixed
        stimulus_bytes, response_bytes = packing.record_bytes(core)
        if core.interface == "flipflop":
            codes, coverage = clocked_vectors(fixed.circuit, count)
            results = run(with_reset_and_enable(fixed.circuit), codes)
            stimulus = codes.astype("<u4", order="C").view(np.uint8)
        else:
            affordable = _MAX_BULK_CLOCKS // core.interval if core.interval > 1 else None
            codes, coverage = stream_vectors(fixed.circuit.inputs, data, count or affordable)
            results = fixed.run(codes)
            # Junk in the padding shows that the core ignores it.
            junk = np.arange(len(codes))[:, None] << [field.width for field in core.inputs]
            stimulus = packing.pack(codes + junk, core.inputs, core.interface, stimulus_bytes)
        expected = packing.pack(results, core.outputs, core.interface, response_bytes)
        return cls(core, coverage, codes, results, stimulus, expected)

    def words(self, chosen: Ints | slice) -> tuple[list[int], list[int]]:
        """The values of the input bus and of the output bus."""
        return packing.as_integers(self.stimulus[chosen]), packing.as_integers(self.expected[chosen])

    def scenario(self) -> dict:
        """What a cocotb bench reads. A flip-flop has state, so its vectors stay in order."""
        core = self.core
        count = max(_BENCH_CLOCKS // core.interval, _MIN_BENCH_SAMPLES)
        if core.interface == "flipflop":
            stimulus: list = [dict(zip(core.input_ports, row, strict=True)) for row in self.codes[:count].tolist()]
            _, expected = self.words(slice(count))
        else:
            chosen = np.random.default_rng(0).integers(len(self.codes), size=count)
            words, expected = self.words(chosen)
            stimulus = [{"x": word} for word in words] if core.interface == "bare" else words
        timing = {"latency": core.latency, "interval": core.interval, "output": next(iter(core.output_ports))}
        return {"stimulus": stimulus, "expected": expected, **timing}

    def lead_up_to(self, index: int) -> np.ndarray:
        """Enough stimulus to show one vector's failure: a flip-flop's since its last reset."""
        if self.core.interface == "flipflop":
            resets = np.flatnonzero(self.codes[: index + 1, 0])
            start = resets[-1]
        else:
            start = max(index - _LEAD_IN_VECTORS, 0)
        return self.stimulus[start : index + 1]

    def describe_mismatch(self, index: int, response: np.ndarray) -> str:
        core = self.core
        given = _describe(core.inputs, self.codes[index, -len(core.inputs) :])
        wanted = _describe(core.outputs, self.results[index])
        if index >= len(response):
            return f"the Verilog gives no result for {given}, where the model gives {wanted}"
        (word,) = packing.as_integers(response[[index]])
        seen = packing.unpack(word, core.outputs, core.interface)
        return f"for {given} the Verilog gives {_describe(core.outputs, seen)}, and the model {wanted}"


def _describe(fields: Sequence[FixedFormat], codes: Sequence[int] | Ints) -> str:
    pairs = zip(fields, codes, strict=True)
    return ", ".join(f"{field.name} = {field.decode(code):.6g} (code {code})" for field, code in pairs)


@contextmanager
def _traced(exported: Exported, flags: Sequence[str]) -> Iterator[Simulator]:
    """A second build, which writes waveforms. Only a failure pays for it."""
    with scratch_folder() as folder:
        yield Simulator(exported.core, exported.sources, folder, trace=True, flags=flags)


def _run_bulk(simulator: Simulator, exported: Exported, vectors: Vectors, flags: Sequence[str]) -> None:
    count = len(vectors.codes)
    with progress.task(f"Simulating {count:,} vectors"):
        response = simulator.bulk(vectors.stimulus)
    answered = len(response)
    is_wrong = np.ones(count, dtype=bool)  # a missing result is a wrong one
    is_wrong[:answered] = (response != vectors.expected[:answered]).any(axis=1)
    if not is_wrong.any():
        return
    first = int(is_wrong.argmax())
    message = f"{is_wrong.sum():,} of {count:,} vectors differ: {vectors.describe_mismatch(first, response)}"
    with _traced(exported, flags) as traced:
        traced.bulk(vectors.lead_up_to(first))
        raise Mismatch(message, traced.waveform.read_bytes())


def _run_bench(simulator: Simulator, exported: Exported, vectors: Vectors, flags: Sequence[str]) -> int:
    module = BENCHES[exported.core.interface]
    scenario = vectors.scenario()
    try:
        with progress.task("Running the cocotb bench"):
            return simulator.bench(module, scenario)
    except VerificationError as error:
        with _traced(exported, flags) as traced:
            with suppress(VerificationError):
                traced.bench(module, scenario)
            waveform = traced.waveform.read_bytes() if traced.waveform.exists() else b""
        raise Mismatch(str(error), waveform) from None


def simulate(
    exported: Exported, data: Ints | None = None, count: int | None = None, flags: Sequence[str] = ()
) -> Simulation:
    """The bulk run, then the cocotb bench. `count` replaces the default number of random vectors."""
    vectors = Vectors.choose(exported, data, count)
    with scratch_folder() as folder:
        simulator = Simulator(exported.core, exported.sources, folder, flags=flags)
        _run_bulk(simulator, exported, vectors, flags)
        passed = _run_bench(simulator, exported, vectors, flags)
    return Simulation(len(vectors.codes), vectors.coverage, passed, f"Verilator {simulator.version}")
