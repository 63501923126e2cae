import numpy as np
import pytest
from hypothesis import given

import f3hw
from f3hw.errors import InputError
from f3hw.models.rules.sentences import parse_rule
from tests.random_rules import systems

X = np.random.default_rng(0).uniform(0, 10, (12, 2))


@given(systems())
def test_inference_equals_the_oracle(system):
    model, oracle = system
    # Maxima jump where two peaks tie, so one row may differ.
    assert np.sort(np.abs(model.predict(X)[:, 0] - [oracle(row) for row in X]))[-2] < 0.02


@given(systems())
def test_sentences_read_back_as_the_same_rules(system):
    base = system[0].function
    assert tuple(parse_rule(text, base.inputs, base.outputs) for text in f3hw.show_rules(system[0])) == base.rules


@pytest.mark.parametrize(
    ("shape", "parameters", "x", "degree"),
    [
        ("triangle", (0, 2, 6), 5, 0.25),
        ("trapezoid", (1, 1, 2, 4), 1, 1),
        ("ramp", (4, 0), 1, 0.75),
        ("gaussian", (2, 1), 3, np.exp(-0.5)),
        ("bell", (2, 3, 1), 5, 1 / 65),
        ("sigmoid", (np.log(3), 0), 1, 0.75),
        ("s", (0, 4), 1, 0.125),
        ("z", (0, 4), 1, 0.875),
        ("pi", (0, 2, 3, 7), 6, 0.125),
        ("singleton", (3,), 3, 1),
        ("singleton", (3,), 3.1, 0),
    ],
)
def test_sets_worked_on_paper(shape, parameters, x, degree):
    assert f3hw.fuzzy_set(shape, *parameters)(x) == pytest.approx(degree)


def test_complements_cuts_and_composition_worked_on_paper():
    assert f3hw.complement("sugeno", 2)(0.5) == 0.25 and f3hw.complement("yager", 2)(0.6) == pytest.approx(0.8)
    assert f3hw.alpha_cut([0.2, 0.5, 0.9], 0.5).tolist() == [False, True, True]
    assert f3hw.alpha_cut([0.2, 0.5, 0.9], 0.5, strong=True).tolist() == [False, False, True]
    first, second = [[0.7, 0.5], [0.8, 0.4]], [[0.9, 0.6, 0.2], [0.1, 0.7, 0.5]]
    assert f3hw.compose(first, second).tolist() == [[0.7, 0.6, 0.5], [0.8, 0.6, 0.4]]
    assert f3hw.compose(first[0], second, "algebraic") == pytest.approx([0.63, 0.42, 0.25])


def heater(*rules, **options):
    temperature = {"cold": f3hw.fuzzy_set("ramp", 10, 0), "very hot": f3hw.fuzzy_set("ramp", 30, 40)}
    return f3hw.rule_base({"T": ((0, 40), temperature)}, {"power": ((0, 100), {"on": 90, "off": 0})}, rules, **options)


def test_where_no_rule_fires_the_model_and_its_circuit_give_the_middle():
    model = heater("if T is cold then power is on", "IF t IS very hot THEN power IS off")
    for own in (model, f3hw.quantize(model, bits=8)):
        assert own.predict([[5], [20], [35]])[:, 0].tolist() == [90, 50, 0]


def test_the_complement_is_that_of_the_rule_base():
    rules = "if T is not cold then power is on", "if T is cold then power is off"
    assert heater(*rules, complement=f3hw.complement("sugeno", 2)).predict([[5]])[0, 0] == pytest.approx(30)


def test_a_misspelt_term_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'cold'"):
        heater("if T is colt then power is on")
