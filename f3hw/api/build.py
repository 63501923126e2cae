"""f3hw build"""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from f3hw import progress
from f3hw.api.export import generate
from f3hw.api.folders import keeping_waveform, product_names, replace_core
from f3hw.api.sources import is_model, model_and_rows, refuse_unused
from f3hw.api.synth import measure_core
from f3hw.api.train import keep_if_interrupted
from f3hw.backends.core import Core
from f3hw.boards.bitstream import Bitstream, make_bitstream
from f3hw.circuit.fixed import FixedModel
from f3hw.compile.budget import Budget
from f3hw.compile.compiler import compile_model
from f3hw.compile.ports import overrides
from f3hw.data.columns import dataset_for
from f3hw.data.tables import as_table
from f3hw.documents import dumps, obtain
from f3hw.errors import F3hwError, require
from f3hw.files import Location, require_writable
from f3hw.models.model import Model
from f3hw.models.rules.base import RuleBase
from f3hw.names import identifier
from f3hw.options import Checks, Columns, Hardware, Packaging, Precision, Reading, Training, split_options
from f3hw.report.build_report import build_report
from f3hw.targets.boards import board_named
from f3hw.targets.devices import target_of
from f3hw.tools.synthesis import Synthesis
from f3hw.training.fitting import train_model
from f3hw.verification.checks import Verification, check, input_codes, require_possible

_FOLDED_BITS = 12


@dataclass(frozen=True)
class Build:
    folder: Path
    files: tuple[str, ...]
    model: Model | None = field(repr=False)
    fixed: FixedModel = field(repr=False)
    core: Core
    verification: Verification | None
    synthesis: Synthesis | None
    bitstream: Bitstream | None


def _for_packaging(precision: Precision, packaging: Packaging, has_rules: bool) -> Precision:
    if packaging.arch != "folded":
        return precision
    require(not has_rules, "arch", "parallel for a rule base", "folded")
    require(not precision.has_budget, "arch", "parallel under a budget; a folded core takes --bits", "folded")
    return replace(precision, bits=precision.bits or _FOLDED_BITS)


def build(
    source: Any,
    directory: Location,
    *,
    data: Any = None,
    board: str | None = None,
    verify: bool = True,
    synth: bool = True,
    **options: Any,
) -> Build:
    """Every step, from a table or a model to a folder. Takes the options of all steps.

    `data` is the table for a `source` that is a model. The folder changes only at the end, all at once.
    """
    groups = Reading, Columns, Training, Precision, Packaging, Hardware, Checks
    reading, columns, training, precision, packaging, hardware, checks = split_options(options, *groups)
    folder = Path(directory)
    chosen_board = board_named(board, packaging.interface) if board else None
    require(synth or not board, "synth", "on, to make a bitstream", synth)
    require(verify or not (checks.netlist or checks.formal), "verify", "on, for --netlist or --formal", verify)
    target_of(hardware := chosen_board.fitted(hardware) if chosen_board else hardware)
    model: Model | None = None
    start = obtain(source, "f3hw-model", "f3hw-fixed") if is_model(source) else None
    if isinstance(start, FixedModel):
        refuse_unused(columns, training, precision)
        fixed, rows = start, None if data is None else dataset_for(as_table(data, reading), start.signature)
    else:
        model, rows = model_and_rows(source, data, reading, columns, start)
        precision = _for_packaging(
            precision, packaging, isinstance(model.function, RuleBase) if model else training.makes_rules
        )
        # Mistakes in the options show now, and not after the training.
        require_possible(checks, packaging.interface, hardware)
        overrides(rows.signature, precision)
        Budget.of(precision, rows, None)
        require_writable(folder, product_names(identifier(packaging.name or Path(rows.source).stem)))
        if model:
            refuse_unused(training)
        else:
            require_writable(folder, ["model.json"])
            model = train_model(rows, training)
            keep_if_interrupted(model, folder / "model.interrupted.json")
        model, fixed = compile_model(model, rows, precision, hardware, None if start else training)
    exported, files = generate(fixed, packaging, hardware)
    files = ({"model.json": dumps(model)} if model else {}) | files
    x, synthesis, bitstream = None if rows is None else rows.x, None, None
    with keeping_waveform(folder):
        try:
            verification = check(exported, x, checks) if verify else None
            if chosen_board:
                placed = exported.core.hardware
                bitstream, more = make_bitstream(
                    exported, chosen_board, placed, input_codes(exported, x), checks.vectors
                )
                files, synthesis = files | more, bitstream.synthesis
            elif synth:
                synthesis = measure_core(exported.core, exported.sources, hardware)
        except F3hwError:
            # The model took the longest, and the Verilog is the evidence, so both are kept.
            replace_core(folder, files)
            raise
    with progress.task("Writing the report"):
        files["report.html"] = build_report(model, fixed, rows, exported.core, verification, synthesis, bitstream)
    replace_core(folder, files)
    return Build(folder, tuple(files), model, fixed, exported.core, verification, synthesis, bitstream)
