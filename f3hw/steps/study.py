"""f3hw study"""

from pathlib import Path
from typing import Any

from f3hw.errors import choose
from f3hw.formats.files import Location
from f3hw.options import Studying, Training, split_options
from f3hw.studies.experiments import EXPERIMENTS, run_experiment
from f3hw.studies.sweeps import Study, Sweep


def study(subject: Any, directory: Location, **options: Any) -> Study:
    """Run an experiment by name. The options are those of `Studying` and `Training`."""
    studying, training = split_options(options, Studying, Training)
    sweep = Sweep(Path(directory), studying.scheduler, training.jobs)
    overrides = {name: value for name, value in training.given().items() if name != "jobs"}
    return run_experiment(
        EXPERIMENTS[choose("experiment", subject, EXPERIMENTS)], sweep, studying.seeds or 9, overrides
    )
