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
TRAINING_SEEDS = 9
TRAINING_SECONDS = 2
IRIS_TARGET = 0.95
SPEEDUP_TARGET = 10
TIMING_RUNS = 7  # the fastest counts, since other work only ever adds time
SUGENO_ROWS = 100_000
MAMDANI_ROWS = 10_000  # fewer, since each row integrates over the output sets
AGREEMENT = 1e-3  # of the output's span: the two engines sample their sets differently


def median_training_error(x, y, rules, algorithm):
    errors = []
    for seed in range(TRAINING_SEEDS):
        options = {"algorithm": algorithm, "max_time": TRAINING_SECONDS, "n_jobs": 1, "random_state": seed}
        fitted = f3hw.RuleBaseRegressor(rules, **options).fit(x, y)
        errors.append(np.mean((fitted.predict(x) - y) ** 2))
    return float(np.median(errors))


def training():
    title = f"Median training MSE over {TRAINING_SEEDS} seeds, in {TRAINING_SECONDS} s on one core"
    heading(title, "function", "rules", "`mbma`", "default", "target", "")
    for function, rules, target in [("1iv", 3, 1.5e-2), ("2iv", 3, 5e-3), ("6iv-500", 5, 5e-2)]:
        x, y = FUNCTIONS[function].sample()
        mbma = median_training_error(x, y, rules, "mbma")
        default = median_training_error(x, y, rules, "auto")
        row(f"`{function}`", rules, mbma, default, target, verdict(mbma <= target))


def iris_row():
    iris = dataset("bezdekIris.data")
    scores = []
    for seed in range(10):
        split = train_test_split(iris.x, iris.y[:, 0], train_size=0.5, random_state=seed, stratify=iris.y)
        x, unseen_x, y, unseen_y = split
        fitted = f3hw.RuleBaseClassifier(sets="auto", random_state=0).fit(x, y)
        scores.append(fitted.score(unseen_x, unseen_y))
    accuracy = np.median(scores)
    what = "Iris, trained on half: median accuracy on the rest, ten splits"
    return what, f"{accuracy:.1%}", f"{IRIS_TARGET:.0%}", verdict(accuracy >= IRIS_TARGET)


def two_sines_row():
    t = np.linspace(0, 2 * np.pi, 500)
    x = np.column_stack([np.sin(t), np.sin(t + 1)])
    y = np.prod(x**2, axis=1)
    fitted = f3hw.RuleBaseRegressor(sets=9).fit(x, y)
    rules = len(fitted.model_.function.rules)
    rmse = np.sqrt(np.mean((fitted.predict(x) - y) ** 2))
    return "y = x₁²x₂² on two sines, 9 sets each", f"{rules} of 81 rules, RMSE {rmse:.2g}", "", ""


def term_sets():
    rows = [iris_row(), two_sines_row()]
    heading("Derived term sets", "what", "f3hw", "target", "")
    for cells in rows:
        row(*cells)


def fuzzylite_engine(model):
    """The same system, at pyfuzzylite's default resolution."""
    import fuzzylite as fl

    base = model.function
    sets = {"triangle": fl.Triangle, "trapezoid": fl.Trapezoid, "ramp": fl.Ramp, "singleton": fl.Constant}
    sets["gaussian"] = lambda name, sigma, centre: fl.Gaussian(name, centre, sigma)
    norms = {"standard": fl.Minimum(), "algebraic": fl.AlgebraicProduct()}

    def peer_term(index, meaning):
        if hasattr(meaning, "slopes"):
            return fl.Linear(f"t{index}", [*meaning.slopes, meaning.offset])
        return sets[meaning.shape](f"t{index}", *meaning.parameters)

    def peer_variables(side, kind, letter, **options):
        for number, variable in enumerate(side):
            terms = [peer_term(index, term.meaning) for index, term in enumerate(variable.terms)]
            yield kind(f"{letter}{number}", minimum=variable.low, maximum=variable.high, terms=terms, **options)

    def text(clauses, letter):
        return " and ".join(f"{letter}{clause.variable} is t{clause.term}" for clause in clauses)

    if base.is_sugeno:
        methods = {"defuzzifier": fl.WeightedAverage()}
    else:
        methods = {"defuzzifier": fl.Centroid(), "aggregation": fl.Maximum()}
    inputs = list(peer_variables(base.inputs, fl.InputVariable, "x"))
    outputs = list(peer_variables(base.outputs, fl.OutputVariable, "y", **methods))
    sentences = [f"if {text(rule.conditions, 'x')} then {text(rule.conclusions, 'y')}" for rule in base.rules]
    block = fl.RuleBlock(
        "rules",
        conjunction=norms[base.conjunction.name],
        implication=norms[base.implication.name],
        activation=fl.General(),
        rules=[fl.Rule.create(sentence) for sentence in sentences],
    )
    engine = fl.Engine("peer", "", inputs, outputs, [block])

    def predict(x):
        engine.input_values = x
        engine.process()
        return engine.output_values

    return predict


def fastest(predict, x):
    """The time for one row in ns, and the outputs."""
    runs = (timed(predict, x) for _ in range(TIMING_RUNS))
    seconds, values = min(runs, key=lambda timing: timing[0])
    return 1e9 * seconds / len(x), values


def inference():
    heading("Batch inference on one core, in ns a row", "system", "rows", "pyfuzzylite", "f3hw", "ratio", "target", "")
    for name in SYSTEMS:
        if name == "sugeno_tip_calculator":  # pyfuzzylite lacks its hedges
            continue
        model = f3hw.load(published("fis", f"{name}.fis"))
        low, high = np.transpose([(variable.low, variable.high) for variable in model.signature.inputs])
        rows = SUGENO_ROWS if model.function.is_sugeno else MAMDANI_ROWS
        x = np.random.default_rng(0).uniform(low, high, (rows, len(low)))
        with one_core():
            theirs, expected = fastest(fuzzylite_engine(model), x)
            ours, values = fastest(model.predict, x)
        np.testing.assert_allclose(values, expected, atol=AGREEMENT * np.ptp(expected))
        speedup = theirs / ours
        figures = f"{rows:,}", f"{theirs:,.0f}", f"{ours:,.0f}", f"{speedup:.0f}×"
        row(name, *figures, f"{SPEEDUP_TARGET}×", verdict(speedup >= SPEEDUP_TARGET))


def circuit(name):
    path = published("fis", f"{name}.fis")
    with TemporaryDirectory() as folder:
        built = f3hw.build(path, folder, bits=12)
        small = f3hw.build(path, folder, dsp=False, bram=False)
    x = grid_points(built.model.signature)
    exact = built.model.predict(x)
    errors = np.abs(built.fixed.predict(x) - exact) / np.ptp(exact, axis=0)
    worst = errors[coverage(built.model.function, x) >= FAINT].max()
    placed = built.synthesis
    blocks = f"{placed.dsps}, {placed.rams}"
    return name, f"{worst:.2%}", f"{placed.cells:,}", blocks, round(placed.mhz), f"{small.synthesis.cells:,}"


def circuits():
    title = "Verified cores on the ECP5, at 12 bits and under the default budget. Errors are shares of the span"
    heading(title, "system", "worst error", "cells", "DSPs, RAMs", "MHz", "cells by budget")
    with ProcessPoolExecutor() as pool:
        for cells in pool.map(circuit, SYSTEMS):
            row(*cells)


if __name__ == "__main__":
    logging.disable()
    run(training, term_sets, inference, circuits)
