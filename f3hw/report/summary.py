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
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def _basis(score: Score) -> str:
    if score.basis.startswith("cross-validation"):
        return f"{score.rows:,} rows, by {score.basis}"
    return f"{score.rows:,} {score.basis}"


def _class_lines(signature: Signature, scores: dict[str, Score], basis: str) -> Lines:
    accuracies = ", ".join(f"{score.accuracy:.1%} {label}" for label, score in scores.items())
    lines = [("Accuracy", f"{accuracies}, on {basis}")]
    for index, name in enumerate(signature.classes):
        recalls = {label: score.recall[index] for label, score in scores.items() if score.recall}
        known = [f"{recall:.1%} {label}" for label, recall in recalls.items() if recall is not None]
        rows = sum(next(iter(scores.values())).confusion[index])
        if recalls:
            lines.append(("Recall", f"{name}: {', '.join(known) or 'unknown'}, on {_count(rows, 'row')}"))
    return lines


def score_lines(signature: Signature, scores: dict[str, Score | None]) -> Lines:
    known = {label: score for label, score in scores.items() if score}
    if not known:
        return []
    last = list(known.values())[-1]
    if signature.classes:
        return _class_lines(signature, known, _basis(last))
    lines = []
    for index, variable in enumerate(signature.outputs):
        errors = ", ".join(f"{score.rmse[index]:.4g} {label}" for label, score in known.items())
        name = f"{variable.name}: " if len(signature.outputs) > 1 else ""
        lines.append(("RMSE", f"{name}{errors} (worst {last.max_error[index]:.3g}), on {_basis(last)}"))
    return lines


def model_lines(model: Model) -> Lines:
    log = model.training
    if log is None:
        return [("Model", model.describe())]
    inputs = ", ".join(variable.name for variable in model.signature.inputs)
    outputs = ", ".join(variable.name for variable in model.signature.outputs)
    return [
        ("Model", model.describe()),
        ("Columns", f"{inputs} → {outputs}"),
        ("Training", f"{log.algorithm}, weight decay {log.alpha:.2g}; it {_STOPPED.get(log.stopped, log.stopped)}"),
        *score_lines(model.signature, {"float": log.score}),
    ]


def _describe_port(port: FixedFormat) -> str:
    kind = f"{port.width}-bit {'signed' if port.signed else 'unsigned'}"
    if port.notation:
        kind += f" ({port.notation})"
    low, high = port.range
    return f"{port.name}: {kind}, {low:.6g} to {high:.6g} in steps of {port.scale:.4g}"


def port_lines(inputs: Sequence[FixedFormat], outputs: Sequence[FixedFormat], labelled: Signature | Core) -> Lines:
    described = [_describe_port(port) for port in outputs]
    if labelled.classes:
        pairs = zip(labelled.class_codes, labelled.classes, strict=True)
        labels = ", ".join(label if label == str(code) else f"{code} {label}" for code, label in pairs)
        described[0] = f"{outputs[0].name}: {labels}"
    return [("Input", _describe_port(port)) for port in inputs] + [("Output", text) for text in described]


def _headline(score: Score) -> str:
    return f"{score.accuracy:.1%}" if score.accuracy is not None else ", ".join(f"{rmse:.3g}" for rmse in score.rmse)


def fixed_lines(fixed: FixedModel) -> Lines:
    lines = [("Model", fixed.about)]
    if fixed.budget:
        lines.append(("Budget", fixed.budget))
    lines += score_lines(fixed.signature, {"float": fixed.float_score, "fixed-point": fixed.score})
    lines += port_lines(fixed.inputs, fixed.outputs, fixed.signature)
    if unused := fixed.unused_inputs:
        lines.append(("Unused", f"{', '.join(unused)}: no output depends on {'them' if unused[1:] else 'it'}"))
    if fixed.front:
        lines.append(("Front", "; ".join(f"{point.cells:,.0f}: {_headline(point.score)}" for point in fixed.front)))
        lines.append(("Front", "these cells are estimates. `build fixed.json --max-cells N` builds another point"))
    return lines + [("Note", note) for note in fixed.notes]


def core_lines(core: Core) -> Lines:
    parts = [core.top, core.interface]
    if core.lanes:
        parts.append(f"folded onto {_count(core.lanes, 'lane')}")
    if core.address_bits:
        parts.append("reloadable")
    parts.append(f"latency {_count(core.latency, 'clock')}")
    parts.append("one sample a clock" if core.interval == 1 else f"one sample every {core.interval} clocks")
    return [("Core", ", ".join(parts))]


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
    netlist = _simulation_lines("Netlist", bitstream.netlist) or [
        ("Netlist", "not simulated: its blocks have no models")
    ]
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
