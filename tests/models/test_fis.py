import numpy as np
import pytest
from hypothesis import given

import f3hw
from f3hw.errors import InputError
from f3hw.models.grid import grid_points
from f3hw.models.rules.inference import coverage
from tests.random_rules import MAMDANI, systems

PUBLISHED = [
    "cubic_approximator",
    "mamdani_ObstacleAvoidance",
    "mamdani_SimpleDimmer",
    "mamdani_tip_calculator",
    "sugeno_tip_calculator",
    "takagi-sugeno_heart_disease_risk",
]
FAN = """\
[System]
Name='fan'
Type='sugeno'
NumInputs=1
NumOutputs=1
NumRules=3
AndMethod='min'
OrMethod='max'
ImpMethod='prod'
AggMethod='max'
DefuzzMethod='wtaver'

[Input1]
Name='T'
Range=[0 10]
NumMFs=2
MF1='cold':'trimf',[-10 0 10]
MF2='hot':'trimf',[0 10 20]

[Output1]
Name='speed'
Range=[0 1]
NumMFs=2
MF1='slow':'constant',[0]
MF2='fast':'constant',[8]

[Rules]
1, 1 (1) : 1
2.3, 2 (1) : 1
2, 2 (0.5) : 1
"""


def loaded(tmp_path, text, encoding="utf-8"):
    (tmp_path / "fan.fis").write_bytes(text.encode(encoding))
    return f3hw.load(tmp_path / "fan.fis")


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_published_system_gives_its_outputs_and_survives_a_round_trip(published, name, tmp_path):
    model, (values,) = f3hw.load(published / "fis" / f"{name}.fis"), published.glob(f"fis/{name}.*[dt]")
    x, expected = np.hsplit(np.loadtxt(values, skiprows=1), [len(model.signature.inputs)])
    errors = np.abs(model.predict(x) - expected) / (np.nanmax(expected, axis=0) - np.nanmin(expected, axis=0))
    assert np.nanmax(errors) < 1e-3
    for suffix in ("fis", "json"):
        f3hw.save(model, tmp_path / f"copy.{suffix}")
        assert f3hw.load(tmp_path / f"copy.{suffix}") == model


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_published_system_builds_without_data(published, name, cli):
    facts = cli(
        "build",
        published / "fis" / f"{name}.fis",
        "-o",
        "out",
        "--bits",
        12,
        "--no-synth",
        "--vectors",
        20000,
        "--json",
    )
    model, fixed = f3hw.load("out/model.json"), f3hw.load("out/fixed.json")
    x = grid_points(model.signature)
    exact = model.predict(x)
    errors = (np.abs(fixed.predict(x) - exact) / np.ptp(exact, axis=0))[coverage(model.function, x) > 0.01]
    assert facts["verification"]["rtl"]["bench_tests"] == 6 and "grid" in facts["score"]["basis"]
    assert errors.max() < 0.01


def test_a_function_term_is_refused_by_name_and_line(published):
    with pytest.raises(InputError, match=r"line \d+: the term type 'function' is not supported"):
        f3hw.load(published / "fis" / "takagi-sugeno_approximation.fis")


def test_the_dialects_differ_as_worked_on_paper(tmp_path):
    # At T = 8 the memberships are 0.2 and 0.8. Octave takes max(0.8³, 0.4); fuzzylite adds 0.92 and 0.4.
    assert loaded(tmp_path, FAN).predict([[8]])[0, 0] == pytest.approx(8 * 0.512 / 0.712)
    fuzzylite = loaded(tmp_path, "#Code automatically generated with fuzzylite 6.0.\n" + FAN)
    assert fuzzylite.predict([[8]])[0, 0] == pytest.approx(8 * 1.32 / 1.52)
    f3hw.save(fuzzylite, tmp_path / "again.fis")
    assert f3hw.load(tmp_path / "again.fis") == fuzzylite


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff% A fan\n\n" + text.replace("=", " = ").replace(",[", ", [ "),
        lambda text: text.replace("NumMFs", "nummfs").replace("[Rules]", "[RULES]").replace("'wtaver'", "'WTAVER'"),
        lambda text: text.replace(": 1\n", ": 1  % a remark\n").replace("[0 10]", "[0, 10]").replace("'", '"'),
    ],
)
def test_a_file_as_people_type_it_means_the_same(tmp_path, change):
    assert loaded(tmp_path, change(FAN)) == loaded(tmp_path, FAN, "utf-16")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[-10 0 10]", "[__import__('os') 0 10]", "line 17: .* is not a list of numbers"),
        ("[-10 0 10]", "[10 0 -10]", "line 17: .* rising order"),
        ("AndMethod='min'", "AndMethod='system'", "line 7: the t-norm 'system' is not supported"),
        ("2, 2 (0.5)", "3, 2 (0.5)", "line 30: a term of 'T' must be from 1 to 2"),
        ("2, 2 (0.5) : 1\n", "", "line 6: NumRules must be 2"),
        ("Range=[0 1]", "Range=[0 1]\nLockPrevious=1", "line 23: lockprevious=1 is not supported"),
        ("[Output1]", "[Output2]", r"no \[Output1\]"),
    ],
)
def test_a_flaw_is_refused_with_its_line(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        loaded(tmp_path, FAN.replace(old, new))


@given(system=systems((*MAMDANI, "weighted-average", "weighted-sum")))
def test_writing_keeps_the_meaning(system, tmp_path_factory):
    path, x = tmp_path_factory.mktemp("fis") / "random.fis", np.random.default_rng(0).uniform(0, 10, (30, 2))
    f3hw.save(system[0], path)
    assert np.array_equal(f3hw.load(path).predict(x), system[0].predict(x))


def test_the_habits_of_older_matlab(tmp_path):
    old = FAN.replace("[-10 0 10]", "[-10 0 10 0]").replace("[0 1]", "[0 0]").replace("[0 10]", "[-pi/4 3*pi]")
    model = loaded(tmp_path, old)
    assert model.predict([[8]]) == loaded(tmp_path, FAN).predict([[8]]) and model.signature.inputs[0].high == 3 * np.pi


@pytest.mark.parametrize(("slow", "fast"), [("[0.1 0.1 0.1]", "[0.8 0.8 0.8]"), ("[0 0.1 0.2]", "[0.7999 0.8 0.8001]")])
def test_a_point_or_a_very_narrow_output_set_still_counts(tmp_path, slow, fast):
    text = FAN.replace("sugeno", "mamdani").replace("wtaver", "centroid").replace("'constant'", "'trimf'")
    model = loaded(tmp_path, text.replace("[0]", slow).replace("[8]", fast))
    assert [own.predict([[10]])[0, 0] for own in (model, f3hw.quantize(model, bits=12))] == pytest.approx(
        [0.8] * 2, abs=0.01
    )
