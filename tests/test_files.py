import json

import pytest

import f3hw
from f3hw.errors import InputError
from f3hw.files import write_file, write_files


def test_our_own_file_is_replaced_until_the_user_edits_it(tmp_path):
    path = tmp_path / "core.v"
    for text in ("first", "second"):
        write_file(path, text)
    path.write_text(path.read_text() + ", edited")
    with pytest.raises(InputError, match="edited"):
        write_file(path, "third")
    assert path.read_text() == "second, edited"


def test_one_foreign_file_stops_the_whole_write(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(InputError, match="did not write"):
        write_files(tmp_path, {"core.v": "new", "report.html": "new"})
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]


def test_models_survive_a_round_trip(model, fixed, tmp_path):
    for document, name in ((model, "model.json"), (fixed, "fixed.json")):
        f3hw.save(document, tmp_path / name)
        assert f3hw.load(tmp_path / name) == document


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "not a whole JSON file"),
        (lambda text: text.replace('"version": 2', '"version": 99'), "Upgrade f3hw"),
        (lambda text: text.replace('"width": 7', '"width": 9', 1), "its ports' codes"),
        (lambda text: text.replace('"multiply"', '"launch"', 1), "damaged at circuit.nodes"),
        (lambda text: text.replace('"zero": 0.0', '"zero": NaN'), "finite"),
        (lambda text: json.dumps(json.loads(text) | {"extra": 1}), "damaged at extra"),
        (lambda text: "[1, 2]", "not a file of f3hw's"),
    ],
)
def test_a_damaged_file_is_refused(fixed, damage, message, tmp_path):
    f3hw.save(fixed, path := tmp_path / "fixed.json")
    path.write_text(damage(path.read_text()))
    with pytest.raises(InputError, match=message):
        f3hw.load(path)
