"""f3hw build"""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from f3hw import progress
from f3hw.api.cells import cell_counter
from f3hw.api.export import generate, named
from f3hw.api.folders import UNFINISHED, keeping_waveform, product_names, replace_core
from f3hw.api.sources import is_model, model_and_rows, refuse_unused
from f3hw.api.synth import measure_core
from f3hw.api.train import keep_if_interrupted
from f3hw.api.unfinished import keeping_progress
from f3hw.backends.core import Core
from f3hw.boards.bitstream import Bitstream, make_bitstream
from f3hw.circuit.fixed import FixedModel
from f3hw.compile.budget import Budget
from f3hw.compile.compiler import compile_model
from f3hw.compile.front import other_point
from f3hw.compile.ports import overrides
from f3hw.data.columns import dataset_for
from f3hw.data.dataset import Dataset
from f3hw.data.tables import as_table
from f3hw.documents import FIXED, MODEL, dumps, obtain
from f3hw.errors import F3hwError, require
from f3hw.files import Location, is_same_file, require_writable
from f3hw.models.model import Model
from f3hw.models.networks.network import Network
from f3hw.names import identifier
from f3hw.options import Checks, Columns, Hardware, Packaging, Precision, Reading, Training, split_options
from f3hw.report.build_report import build_report
from f3hw.targets.boards import Board, board_named
from f3hw.targets.devices import target_of
from f3hw.tools.synthesis import Synthesis
from f3hw.training.fitting import train_model
from f3hw.training.network_fitting import TOLERANCE
from f3hw.verification.checks import Verification, check, input_codes, require_possible
from f3hw.verification.simulation import Exported

_FOLDED_BITS = 12  # which every DSP takes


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


class _Options(NamedTuple):
    reading: Reading
    columns: Columns
    training: Training
    precision: Precision
    packaging: Packaging
    hardware: Hardware
    checks: Checks


def _precision_for(options: _Options, model: Model | None) -> Precision:
    precision = options.precision
    if options.packaging.arch != "folded":
        return precision
    is_network = isinstance(model.function, Network) if model else not options.training.makes_rules
    require(is_network, "arch", "parallel for a rule base", "folded")
    require(not precision.has_budget, "arch", "parallel under a budget; a folded core takes --bits", "folded")
    require(not precision.in_range, "arch", "parallel, for --in-range", "folded")
    require(not precision.scores, "arch", "parallel, for --scores", "folded")
    return replace(precision, bits=precision.bits or _FOLDED_BITS)


def _training_for(options: _Options, rows: Dataset) -> Training:
    """A tight budget needs a closer float model."""
    tolerance = Budget.of(options.precision, rows.signature).tolerance
    if options.training.tolerance or tolerance >= TOLERANCE:
        return options.training
    return replace(options.training, tolerance=tolerance)


def _check_before_the_work(folder: Path, options: _Options, rows: Dataset, source: Any) -> None:
    require_possible(options.checks, options.packaging.interface, options.hardware)
    overrides(rows.signature, options.precision)
    Budget.of(options.precision, rows.signature)
    top = identifier(options.packaging.name or Path(rows.source).stem)
    names = ("model.json", *UNFINISHED, *product_names(top))
    require_writable(folder, [name for name in names if not is_same_file(folder / name, source)])


def _implement(
    exported: Exported, board: Board | None, rows: Dataset | None, options: _Options
) -> tuple[Synthesis, Bitstream | None, dict[str, str | bytes]]:
    if board is None:
        return measure_core(exported.core, exported.sources, options.hardware), None, {}
    codes = input_codes(exported, rows.x if rows else None)
    bitstream, files = make_bitstream(exported, board, exported.core.hardware, codes, options.checks.vectors)
    return bitstream.synthesis, bitstream, files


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
    chosen = _Options(*split_options(options, *_Options.__annotations__.values()))
    folder = Path(directory)
    require(synth or not board, "synth", "on, to make a bitstream", synth)
    needs_verify = chosen.checks.netlist or chosen.checks.formal
    require(verify or not needs_verify, "verify", "on, for --netlist or --formal", verify)
    on_board = board_named(board, chosen.packaging.interface) if board else None
    if on_board:
        chosen = chosen._replace(hardware=on_board.fitted(chosen.hardware))
    target_of(chosen.hardware)
    count_cells = cell_counter(chosen.packaging, chosen.hardware)

    start: Any = obtain(source, MODEL, FIXED) if is_model(source) else None
    model = rows = None
    if isinstance(start, FixedModel):
        refuse_unused(chosen.columns, chosen.training, replace(chosen.precision, max_cells=None))
        require_writable(folder, [])
        if chosen.precision.max_cells:
            start = other_point(start, chosen.precision.max_cells, count_cells)
        if data is not None:
            rows = dataset_for(as_table(data, chosen.reading), start.signature)
    else:
        if start:
            refuse_unused(chosen.training)
        model, rows = model_and_rows(source, data, chosen.reading, chosen.columns, start, chosen.precision.implied_task)
        chosen = chosen._replace(precision=_precision_for(chosen, model))
        _check_before_the_work(folder, chosen, rows, source)
    if start is None and rows:
        model = train_model(rows, _training_for(chosen, rows))
        keep_if_interrupted(model, folder / "model.interrupted.json")

    # An earlier build stays whole until this one has a core to replace it with.
    is_empty = not any((folder / name).exists() for name in ("model.json", "fixed.json"))
    model_path = folder / ("model.json" if is_empty else UNFINISHED[0])
    with keeping_progress(model_path, folder / UNFINISHED[1], source) as made:
        made.model = None if start else model
        if model and rows:
            made.fixed = compile_model(
                model, rows, chosen.precision, chosen.hardware, chosen.training.jobs, count_cells
            )
        fixed = named(made.fixed or start, chosen.packaging)
        exported, files = generate(fixed, chosen.packaging, chosen.hardware)
        if model:
            files = {"model.json": dumps(model)} | files
        verification = synthesis = bitstream = None
        with keeping_waveform(folder):
            try:
                if verify:
                    verification = check(exported, rows.x if rows else None, chosen.checks)
                if synth:
                    synthesis, bitstream, board_files = _implement(exported, on_board, rows, chosen)
                    files |= board_files
            except F3hwError as error:
                # The Verilog is the evidence, so it is written with the models.
                replace_core(folder, files, fixed, source)
                made.model = made.fixed = None
                advice = f"The models and the Verilog are in {folder}: go on with `f3hw verify` or `f3hw synth`"
                error.args = (f"{error}\n{advice}",)
                raise
        with progress.task("Writing the report"):
            files["report.html"] = build_report(model, fixed, rows, exported.core, verification, synthesis, bitstream)
        replace_core(folder, files, fixed, source)
    return Build(folder, tuple(files), model, fixed, exported.core, verification, synthesis, bitstream)
