"""f3hw study"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from f3hw.api.sources import model_and_rows, refuse_unused
from f3hw.errors import InputError, choose
from f3hw.files import Location
from f3hw.options import Columns, Hardware, Precision, Reading, Studying, Training, split_options
from f3hw.studies.experiments import EXPERIMENTS, run_experiment
from f3hw.studies.sweeps import Study, Sweep
from f3hw.studies.word_lengths import Subject, study_word_lengths

_EXPERIMENT_SEEDS = 9  # more steady the medians, and take longer


def _names_an_experiment(subject: Any) -> bool:
    return isinstance(subject, str) and not Path(subject).suffix and not Path(subject).is_file()


def study(subject: Any, directory: Location, *, data: Any = None, **options: Any) -> Study:
    """Measure what quantization costs on a table or a model, or run an experiment by name. Run again to resume.

    The options are those of `Studying`, `Training`, `Precision`, `Hardware`, `Columns` and `Reading`.
    """
    groups = Studying, Training, Precision, Hardware, Columns, Reading
    studying, training, precision, hardware, columns, reading = split_options(options, *groups)
    sweep = Sweep(Path(directory), studying.scheduler, training.jobs)
    training = replace(training, jobs=None)  # the jobs are the sweep's, not each trial's
    if _names_an_experiment(subject):
        experiment = EXPERIMENTS[choose("experiment", subject, EXPERIMENTS)]
        return run_experiment(experiment, sweep, studying.seeds or _EXPERIMENT_SEEDS, training.given())
    if precision.bits or precision.has_budget:
        raise InputError("a study tries many word lengths and budgets itself. Choose the former with --word-lengths")
    model, rows = model_and_rows(subject, data, reading, columns)
    if model:
        refuse_unused(training)
    return study_word_lengths(Subject(rows, model, training, precision, hardware), studying, sweep)
