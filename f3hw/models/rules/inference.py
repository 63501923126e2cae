"""Running a rule base on rows."""

from collections.abc import Sequence

import numpy as np

from f3hw.arrays import Floats
from f3hw.models.rules.base import STANDARD, Clause, Linguistic, RuleBase
from f3hw.models.rules.defuzzifiers import defuzzify
from f3hw.models.rules.outputs import cut_polynomials, has_polynomials, position_of, sample
from f3hw.models.rules.programs import Degree, Product, Program

Activations = Sequence[tuple[Clause, Degree]]


def _weighted(program: Program, output: Linguistic, activations: Activations, averages: bool) -> Degree:
    """Σ w × consequent, over Σ w if it `averages`."""
    products: list[Product] = []
    for clause, w in activations:
        position = position_of(output, clause.term)
        (slope, x), *others = zip(position.slopes or [0.0], program.inputs, strict=False)
        products.append(Product(w, position.offset, slope, x))
        products += [Product(w, 0.0, slope, x) for slope, x in others]
    mass = program.total([Product.scaled(w, 1.0) for _, w in activations]) if averages else program.one
    return program.call(np.divide, program.total(products), mass)


def _centre_of_sums(program: Program, output: Linguistic, activations: Activations) -> Degree:
    middle = (output.low + output.high) / 2
    areas: list[Product] = []
    moments: list[Product] = []
    for clause, w in activations:
        corners = np.array(output.set(clause.term).corners) - middle
        (a1, a2), (m1, m2, m3) = cut_polynomials(*corners)
        square = program.total([Product(w, 0.0, 1.0, w)])
        areas.append(Product(w, a1, a2, w))
        moments += [Product.scaled(w, m1), Product(square, m2, m3, w)]
    return program.call(lambda moment, area: middle + moment / area, program.total(moments), program.total(areas))


def _crisp(base: RuleBase, program: Program, output: Linguistic, activations: Activations, cells: int | None) -> Degree:
    """NaN where no rule fires."""
    clauses = [clause for clause, _ in activations]
    if base.is_sugeno or not activations:
        return _weighted(program, output, activations, averages=base.defuzzifier != "weighted-sum")
    if has_polynomials(base, output, clauses):
        return _centre_of_sums(program, output, activations)
    samples = sample(base, output, clauses, cells)
    strengths = [w for _, w in activations]
    return program.call(lambda *values: defuzzify(base, samples, np.array(values)), *strengths)


def _fired(base: RuleBase) -> tuple[Program, list[Activations]]:
    """A program that fires the rules, and each output's activations in it."""
    program = Program(len(base.inputs))
    strengths = base.strengths(program)
    return program, [base.activations(program, strengths, output) for output in range(len(base.outputs))]


def infer(base: RuleBase, x: Floats, cells: int | None = None) -> Floats:
    """Outputs as (row, output). `cells` samples the output sets as coarsely as a circuit would."""
    program, by_output = _fired(base)
    pairs = zip(base.outputs, by_output, strict=True)
    results = [_crisp(base, program, output, activations, cells) for output, activations in pairs]
    with np.errstate(invalid="ignore", divide="ignore"):
        values = program.run(x, results)
    np.copyto(values, [output.fallback for output in base.outputs], where=~np.isfinite(values))
    return values


def strengths_of(base: RuleBase, x: Floats) -> Floats:
    """How strongly each rule fires, as (row, rule)."""
    program = Program(len(base.inputs))
    return program.run(x, base.strengths(program))


def coverage(base: RuleBase, x: Floats) -> Floats:
    """For each row, the strength of the strongest conclusion on the output that is worst served."""
    program, by_output = _fired(base)
    strongest = []
    for activations in by_output:
        strengths = [w for _, w in activations]
        strongest.append(program.any_of(STANDARD, [program.zero, *strengths]))
    weakest = program.all_of(STANDARD, [program.one, *strongest])
    return program.run(x, [weakest])[:, 0]
