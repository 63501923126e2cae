"""Results in a few lines, for the terminal and for the report."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from f3hw.backends.core import Core
    from f3hw.boards.bitstream import Bitstream
    from f3hw.circuit.fixed import FixedModel
    from f3hw.circuit.formats import FixedFormat
    from f3hw.data.dataset import Signature
    from f3hw.data.metrics import Score
    from f3hw.models.model import Model
    from f3hw.tools.synthesis import Synthesis
    from f3hw.verification.checks import Verification
    from f3hw.verification.simulation import Simulation

Lines = list[tuple[str, str]]
_STOPPED = {
    "converged": "converged",
    "generations": "ran its generations",
    "evaluations": "used its evaluations",
    "time": "used its time",
    "target": "reached its target",
}


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def score_lines(signature: Signature, scores: dict[str, Score | None]) -> Lines:
    known = {label: score for label, score in scores.items() if score}
    if not known:
        return []
    last = list(known.values())[-1]
    basis = (
        f"{last.rows:,} rows, by cross-validation"
        if last.basis == "cross-validation"
        else f"{last.rows:,} {last.basis}"
    )
    if signature.classes:
        return [("Accuracy", f"{', '.join(f'{s.accuracy:.1%} {label}' for label, s in known.items())}, on {basis}")]
    lines = []
    for index, variable in enumerate(signature.outputs):
        errors = ", ".join(f"{score.rmse[index]:.4g} {label}" for label, score in known.items())
        name = f"{variable.name}: " * (len(signature.outputs) > 1)
        lines.append(("RMSE", f"{name}{errors} (worst {last.max_error[index]:.3g}), on {basis}"))
    return lines


def model_lines(model: Model) -> Lines:
    record = model.training
    if record is None:
        return [("Model", model.describe())]
    stopped = _STOPPED.get(record.stopped, record.stopped)
    return [
        ("Model", model.describe()),
        (
            "Columns",
            " → ".join(", ".join(v.name for v in side) for side in (model.signature.inputs, model.signature.outputs)),
        ),
        ("Training", f"{record.algorithm}, weight decay {record.alpha:.2g}; it {stopped}"),
        *score_lines(model.signature, {"float": record.score}),
    ]


def port_lines(inputs: Sequence[FixedFormat], outputs: Sequence[FixedFormat], classes: Sequence[str]) -> Lines:
    def describe(field: FixedFormat) -> str:
        kind = f"{field.width}-bit {'signed' if field.signed else 'unsigned'}"
        return f"{field.name}: {kind}, {field.range[0]:.6g} to {field.range[1]:.6g} in steps of {field.scale:.4g}"

    labels = ", ".join(f"{index} {label}" for index, label in enumerate(classes))
    ends = [f"{outputs[0].name}: {labels}"] if classes else map(describe, outputs)
    return [("Input", describe(field)) for field in inputs] + [("Output", text) for text in ends]


def fixed_lines(fixed: FixedModel) -> Lines:
    return [
        ("Model", fixed.about),
        *([("Budget", fixed.budget)] if fixed.budget else []),
        *score_lines(fixed.signature, {"float": fixed.float_score, "fixed-point": fixed.score}),
        *port_lines(fixed.inputs, fixed.outputs, fixed.signature.classes),
        *(("Note", note) for note in fixed.notes),
    ]


def core_lines(core: Core) -> Lines:
    rate = "one sample a clock" if core.interval == 1 else f"one sample every {core.interval} clocks"
    folding = f", folded onto {_count(core.lanes, 'lane')}" * bool(core.lanes) + ", reloadable" * bool(
        core.address_bits
    )
    return [("Core", f"{core.top}, {core.interface}{folding}, latency {_count(core.latency, 'clock')}, {rate}")]


def _simulation_lines(label: str, run: Simulation | None) -> Lines:
    if run is None:
        return []
    return [
        (label, f"{run.vectors:,} vectors ({run.coverage}) and {_count(run.bench_tests, 'cocotb test')}, no mismatch")
    ]


def verification_lines(verification: Verification | None) -> Lines:
    if verification is None:
        return [("Verified", "no, skipped")]
    lines = _simulation_lines("Verified", verification.rtl) + _simulation_lines("Netlist", verification.netlist)
    if proof := verification.proof:
        lines.append(
            ("Proved", f"{len(proof.rules)} stream rules by induction, with a cover of {proof.cover_clocks} clocks")
        )
    return lines


def bitstream_lines(bitstream: Bitstream | None) -> Lines:
    if bitstream is None:
        return []
    netlist = _simulation_lines("Netlist", bitstream.netlist) or [("Netlist", "not simulated: an ECP5's cannot be")]
    pins = f"{bitstream.rows_through_pins} rows passed through its simulated UART"
    return [*netlist, ("Board", f"{bitstream.board}: {bitstream.file}; {pins}")]


def synthesis_lines(synthesis: Synthesis | None) -> Lines:
    if synthesis is None:
        return []
    blocks = zip((synthesis.registers, synthesis.dsps, synthesis.rams), ("register", "DSP", "block RAM"), strict=True)
    used = [f"{synthesis.cells:,} of {synthesis.cells_available:,} cells", *(_count(*block) for block in blocks)]
    speed = f", {synthesis.mhz:g} MHz" if synthesis.mhz else ""
    return [("Device", f"{synthesis.device}: {', '.join(used)}{speed}"), *(("Note", note) for note in synthesis.notes)]


def build_lines(
    fixed: FixedModel,
    core: Core,
    verification: Verification | None,
    synthesis: Synthesis | None,
    bitstream: Bitstream | None,
) -> Lines:
    lines = fixed_lines(fixed) + core_lines(core) + verification_lines(verification) + synthesis_lines(synthesis)
    return sorted(lines + bitstream_lines(bitstream), key=lambda line: line[0] == "Note")
