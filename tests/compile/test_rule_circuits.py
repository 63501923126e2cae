import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import f3hw
from f3hw.circuit.arithmetic import quotient
from f3hw.circuit.builder import Builder
from f3hw.circuit.formats import FixedFormat, decode
from f3hw.circuit.interpreter import run
from f3hw.circuit.intervals import Interval
from f3hw.circuit.stimulus import every_code, random_codes
from f3hw.compile.ports import trained_codes
from f3hw.compile.uniform.rule_gates import WireGates
from f3hw.models.rules.inference import coverage
from tests.random_rules import systems

RNG = np.random.default_rng(0)


def test_a_quotient_is_exact_or_saturates():
    builder = Builder([Interval(0, 700), Interval(1, 37)])
    codes = every_code(builder.finish(builder.inputs).inputs)
    results = run(builder.finish([quotient(*builder.inputs, 5)]), codes)[:, 0]
    assert np.array_equal(results, np.minimum(codes[:, 0] // codes[:, 1], 31))


@given(st.lists(st.integers(-60, 160), min_size=4, max_size=4), st.booleans())
def test_a_trapezoid_is_within_a_step_on_every_code(corners, signed):
    field, shape = FixedFormat("x", 7, signed, 0.37, 3.05), f3hw.fuzzy_set("trapezoid", *np.sort(corners) / 3)
    builder, codes = Builder([field.codes]), every_code([field.codes])
    degrees = run(builder.finish([WireGates(builder, [field], 10).member(0, shape)]), codes)
    assert np.abs(degrees - 1023 * shape(field.decode(codes))).max() <= 1


@pytest.mark.parametrize(
    "norm", [("drastic",), ("nilpotent",), ("hamacher", 0), ("hamacher", 5), ("frank", 3), ("dombi", 2)]
)
def test_any_norm_has_gates_at_twelve_bits(norm):
    norm, builder = f3hw.norm(*norm), Builder([Interval(0, 4095)] * 2)
    gates, codes = WireGates(builder, [], 12), random_codes([Interval(0, 4095)] * 2, 5000, RNG)
    results = (
        run(builder.finish([gates.all_of(norm, builder.inputs), gates.any_of(norm, builder.inputs)]), codes) / 4095
    )
    assert np.quantile(np.abs(results.T - [norm.t(*codes.T / 4095), norm.s(*codes.T / 4095)]), 0.999) < 0.004


@settings(max_examples=25)
@given(systems())
def test_a_circuit_follows_any_rule_base(system):
    model, fixed = system[0], f3hw.quantize(system[0], bits=12)
    x = decode(fixed.inputs, random_codes(trained_codes(fixed.signature, fixed.inputs), 2000, np.random.default_rng(0)))
    x = x[coverage(model.function, x) > 0.02]
    errors = np.abs(fixed.predict(x) - model.predict(x)) / model.signature.outputs[0].span
    assert np.quantile(np.append(errors, 0), 0.9 if "maxima" in model.function.defuzzifier else 0.99) < 0.01


@pytest.mark.parametrize("options", [{"rules": 3, "generations": 3}, {"sets": 4}, {"rbf": 8}])
def test_a_learned_rule_base_builds_and_verifies(table, options, tmp_path):
    built = f3hw.build(table, tmp_path, **options, bits=12, synth=False, vectors=5000)
    assert built.fixed.score.rmse[0] < built.fixed.float_score.rmse[0] + 0.005 < 0.15
    assert "Where no rule fires" in (tmp_path / "report.html").read_text()


def test_a_budget_holds_for_a_rule_base(published):
    with_gaps = f3hw.quantize(published / "fis" / "mamdani_SimpleDimmer.fis", max_rmse=0.004)
    assert with_gaps.score.rmse[0] <= 0.004 and with_gaps.predict([[0]])[0, 0] == 0.5
    smooth = f3hw.quantize(published / "fis" / "mamdani_ObstacleAvoidance.fis", max_error=0.004, effort=0.1)
    assert smooth.score.max_error[0] <= 0.004 and "imitated" in smooth.about


def test_a_rule_base_can_be_studied(published, tmp_path):
    study = f3hw.study(published / "fis" / "mamdani_SimpleDimmer.fis", tmp_path, word_lengths=(6, 12), jobs=1)
    coarse, fine = (row["mse"] for row in study.tables["word_lengths"])
    assert fine < coarse / 100 and study.tables["front"]


def test_the_error_on_the_grid_is_that_of_any_inputs():
    terms = {f"t{at}": f3hw.fuzzy_set("triangle", at - 1, at, at + 1) for at in range(11)}
    rules = [f"if {name} is t{at} then y is {'ab'[at % 2]}" for name in "pqrs" for at in range(11)]
    model = f3hw.rule_base(dict.fromkeys("pqrs", ((0, 10), terms)), {"y": ((0, 1), {"a": 0, "b": 1})}, rules)
    fixed, x = f3hw.quantize(model, bits=8), RNG.uniform(0, 10, (5000, 4))
    assert np.sqrt(np.mean((fixed.predict(x) - model.predict(x)) ** 2)) == pytest.approx(fixed.score.rmse[0], rel=0.1)


def test_the_mean_of_maxima_bears_a_singleton_that_no_conclusion_reaches():
    terms = {"low": f3hw.fuzzy_set("ramp", 1, 0), "high": f3hw.fuzzy_set("ramp", 0, 1)}
    rules = ["if a is low then y is not p", "if a is high then y is r"]
    outputs = {"y": ((0, 4), {"p": 1, "q": 2, "r": 3})}
    model = f3hw.rule_base({"a": ((0, 1), terms)}, outputs, rules, defuzzifier="mean-of-maxima")
    assert f3hw.quantize(model, bits=8).predict([[0.1], [0.9]]) == pytest.approx(model.predict([[0.1], [0.9]]))
