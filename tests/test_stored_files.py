"""Files that earlier releases wrote. `predictions.json` holds what those releases computed from them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import f3hw

STORED = Path(__file__).parent / "stored" / "version1"
PREDICTIONS = json.loads((STORED / "predictions.json").read_text())
RENAMED = {"lifts": "input_shifts"}


def assert_holds_all_of(new, old):
    if isinstance(old, dict):
        for key in old.keys() - {"version", "keys"}:  # a fold's keys only led to its rows
            assert_holds_all_of(new[RENAMED.get(key, key)], old[key])
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds_all_of(*pair)
    else:
        assert new == old


@pytest.mark.parametrize("name", [str(path.relative_to(STORED)) for path in sorted(STORED.glob("*/*.json"))])
def test_a_stored_file_opens_whole(name, tmp_path):
    f3hw.save(f3hw.load(STORED / name), tmp_path / "again.json")
    assert_holds_all_of(json.loads((tmp_path / "again.json").read_text()), json.loads((STORED / name).read_text()))


@pytest.mark.parametrize("name", PREDICTIONS)
def test_a_stored_model_gives_the_same_values(name):
    model, expected = f3hw.load(STORED / name), PREDICTIONS[name]
    assert np.allclose(model.predict(expected["x"]), expected["y"], rtol=1e-12, atol=0)
    assert getattr(model, "fingerprint", None) == expected["fingerprint"]


@pytest.mark.parametrize("name", ["budget", "flipflop"])
def test_a_stored_core_still_verifies(name, tmp_path):
    assert f3hw.verify(shutil.copytree(STORED / name, tmp_path / name)).rtl.coverage.startswith("every input")


def test_a_stored_core_takes_the_same_register_image():
    folder = STORED / "reloadable"
    assert f3hw.reload(folder, folder / "fixed.json").text() == (folder / "weights.hex").read_text()
    retrained = f3hw.reload(folder, folder / "model.json", STORED / "ripple.csv")
    assert len(retrained.writes) == len((folder / "weights.hex").read_text().splitlines())


def test_a_stored_model_finds_its_held_out_rows_again():
    model = f3hw.load(STORED / "reloadable" / "model.json")
    score = f3hw.quantize(model, STORED / "ripple.csv", bits=8).float_score
    assert score.basis == "held-out rows" and score.rmse == pytest.approx(model.training.score.rmse)
