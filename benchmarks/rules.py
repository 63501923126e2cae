"""Rule bases: training, inference beside pyfuzzylite, and circuits. Name tables to print only those."""

import logging
from concurrent.futures import ProcessPoolExecutor
from tempfile import TemporaryDirectory

import numpy as np
from common import dataset, heading, one_core, published, row, run, timed, verdict
from sklearn.model_selection import train_test_split

import f3hw
from f3hw.models.grid import FAINT, grid_points
from f3hw.models.rules.inference import coverage
from f3hw.studies.functions import FUNCTIONS

SYSTEMS = [
    "cubic_approximator",
    "mamdani_ObstacleAvoidance",
    "mamdani_SimpleDimmer",
    "mamdani_tip_calculator",
    "sugeno_tip_calculator",
    "takagi-sugeno_heart_disease_risk",
]


def training():
    heading(
        "Median training MSE over 9 seeds, in 2 s on one core", "function", "rules", "`mbma`", "default", "target", ""
    )
    for function, rules, target in [("1iv", 3, 1.5e-2), ("2iv", 3, 5e-3), ("6iv-500", 5, 5e-2)]:
        x, y = FUNCTIONS[function].sample()

        def error(algorithm, seed, x=x, y=y, rules=rules):
            fitted = f3hw.RuleBaseRegressor(rules, algorithm=algorithm, max_time=2, n_jobs=1, random_state=seed).fit(
                x, y
            )
            return np.mean((fitted.predict(x) - y) ** 2)

        mbma, auto = (float(np.median([error(name, seed) for seed in range(9)])) for name in ("mbma", "auto"))
        row(f"`{function}`", rules, mbma, auto, target, verdict(mbma <= target))


def term_sets():
    iris, scores = dataset("bezdekIris.data"), []
    for seed in range(10):
        x, unseen_x, y, unseen_y = train_test_split(
            iris.x, iris.y[:, 0], train_size=0.5, random_state=seed, stratify=iris.y
        )
        scores.append(f3hw.RuleBaseClassifier(sets="auto", random_state=0).fit(x, y).score(unseen_x, unseen_y))
    t = np.linspace(0, 2 * np.pi, 500)
    x = np.column_stack([np.sin(t), np.sin(t + 1)])
    harmonic = f3hw.RuleBaseRegressor(sets=9).fit(x, y := np.prod(x**2, axis=1))
    heading("Derived term sets", "what", "f3hw", "target", "")
    row(
        "Iris, trained on half: median accuracy on the rest, ten splits",
        f"{np.median(scores):.1%}",
        "95%",
        verdict(np.median(scores) >= 0.95),
    )
    rmse = np.sqrt(np.mean((harmonic.predict(x) - y) ** 2))
    row(
        "y = x₁²x₂² on two sines, 9 sets each",
        f"{len(harmonic.model_.function.rules)} of 81 rules, RMSE {rmse:.2g}",
        "",
        "",
    )


def fuzzylite_engine(model):
    """The same system, at pyfuzzylite's default resolution."""
    import fuzzylite as fl

    base = model.function
    sets = {"triangle": fl.Triangle, "trapezoid": fl.Trapezoid, "ramp": fl.Ramp, "singleton": fl.Constant}
    sets["gaussian"] = lambda name, sigma, centre: fl.Gaussian(name, centre, sigma)
    norms = {"standard": fl.Minimum(), "algebraic": fl.AlgebraicProduct()}

    def term(number, meaning):
        if hasattr(meaning, "slopes"):
            return fl.Linear(f"t{number}", [*meaning.slopes, meaning.offset])
        return sets[meaning.shape](f"t{number}", *meaning.parameters)

    def variables(side, kind, letter, **more):
        terms = [[term(number, own.meaning) for number, own in enumerate(variable.terms)] for variable in side]
        return [
            kind(f"{letter}{at}", minimum=v.low, maximum=v.high, terms=terms[at], **more) for at, v in enumerate(side)
        ]

    def say(clauses, letter):
        return " and ".join(f"{letter}{clause.variable} is t{clause.term}" for clause in clauses)

    rules = [fl.Rule.create(f"if {say(own.conditions, 'x')} then {say(own.conclusions, 'y')}") for own in base.rules]
    method = (
        {"defuzzifier": fl.WeightedAverage()}
        if base.is_sugeno
        else {"defuzzifier": fl.Centroid(), "aggregation": fl.Maximum()}
    )
    gates = {"conjunction": norms[base.conjunction.name], "implication": norms[base.implication.name]}
    block = fl.RuleBlock("rules", **gates, activation=fl.General(), rules=rules)
    engine = fl.Engine(
        "peer",
        "",
        variables(base.inputs, fl.InputVariable, "x"),
        variables(base.outputs, fl.OutputVariable, "y", **method),
        [block],
    )

    def predict(x):
        engine.input_values = x
        engine.process()
        return engine.output_values

    return predict


def inference():
    heading("Batch inference on one core, in ns a row", "system", "rows", "pyfuzzylite", "f3hw", "ratio", "target", "")
    # pyfuzzylite lacks the hedges of sugeno_tip_calculator.
    for name in (name for name in SYSTEMS if name != "sugeno_tip_calculator"):
        model = f3hw.load(published("fis", f"{name}.fis"))
        low, high = np.transpose([(own.low, own.high) for own in model.signature.inputs])
        x = np.random.default_rng(0).uniform(low, high, (100_000 if model.function.is_sugeno else 10_000, len(low)))
        with one_core():
            runs = [
                min((timed(predict, x) for _ in range(7)), key=lambda run: run[0])
                for predict in (fuzzylite_engine(model), model.predict)
            ]
        (theirs, expected), (ours, values) = runs
        np.testing.assert_allclose(values, expected, atol=1e-3 * np.ptp(expected))
        row(
            name,
            f"{len(x):,}",
            *(f"{1e9 * own / len(x):,.0f}" for own in (theirs, ours)),
            f"{theirs / ours:.0f}×",
            "10×",
            verdict(theirs >= 10 * ours),
        )


def circuit(name):
    with TemporaryDirectory() as folder:
        built = f3hw.build(published("fis", f"{name}.fis"), folder, bits=12)
        small = f3hw.build(published("fis", f"{name}.fis"), folder, dsp=False, bram=False)
    x = grid_points(built.model.signature)
    exact, placed = built.model.predict(x), built.synthesis
    errors = (np.abs(built.fixed.predict(x) - exact) / np.ptp(exact, axis=0))[
        coverage(built.model.function, x) >= FAINT
    ]
    blocks = f"{placed.dsps}, {placed.rams}"
    return name, f"{errors.max():.2%}", f"{placed.cells:,}", blocks, round(placed.mhz), f"{small.synthesis.cells:,}"


def circuits():
    title = "Verified cores on the ECP5, at 12 bits and under the default budget. Errors are shares of the span"
    heading(title, "system", "worst error", "cells", "DSPs, RAMs", "MHz", "cells by budget")
    with ProcessPoolExecutor() as pool:
        for cells in pool.map(circuit, SYSTEMS):
            row(*cells)


if __name__ == "__main__":
    logging.disable()
    run(training, term_sets, inference, circuits)
