import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import f3hw
from f3hw.cli import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def published():
    """The folder of other people's files: data/, fis/ and golden/."""
    if not Path(os.environ.get("F3HW_DATA", "unset"), "data").is_dir():
        lacking("F3HW_DATA does not name the folder of published tables")
    return Path(os.environ["F3HW_DATA"])


@pytest.fixture(scope="session")
def program():
    return lambda name: shutil.which(name) or lacking(f"{name} is not installed")


@pytest.fixture(scope="session")
def table(tmp_path_factory):
    """400 rows of a smooth function of two inputs."""
    a, b = np.random.default_rng(0).uniform((-2, 10), (2, 30), (400, 2)).T
    path = tmp_path_factory.mktemp("table") / "ripple.csv"
    np.savetxt(path, np.column_stack([a, b, np.sin(a) + b / 10]), "%.6f", ",", header="a,b,y", comments="")
    return path


@pytest.fixture(scope="session")
def model(table):
    return f3hw.train(table, hidden=3, generations=2)


@pytest.fixture(scope="session")
def fixed(model, table):
    return f3hw.quantize(model, table, bits=7)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder. Returns its output, parsed after --json, or with `fails` its message."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("F3HW_DEBUG", raising=False)

    def run(*arguments, fails=False):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert (status != 0) == fails, err
        assert "Traceback" not in err and "a bug in f3hw" not in err, err
        return err if fails else json.loads(out) if "--json" in arguments else out

    return run
