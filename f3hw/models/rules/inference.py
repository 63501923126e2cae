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
    products: list[Product] = []
    for clause, w in activations:
        position = position_of(output, clause.term)
        first, *others = zip(position.slopes or [0.0], program.inputs, strict=False)
        products += [(w, position.offset, *first), *((w, 0.0, *other) for other in others)]
    mass = program.total([(w, 1.0, 0.0, w) for _, w in activations]) if averages else program.one
    return program.call(np.divide, program.total(products), mass)


def _centre_of_sums(program: Program, output: Linguistic, activations: Activations) -> Degree:
    middle = (output.low + output.high) / 2
    areas: list[Product] = []
    moments: list[Product] = []
    for clause, w in activations:
        (a1, a2), (m1, m2, m3) = cut_polynomials(*(np.array(output.set(clause.term).corners) - middle))
        areas.append((w, a1, a2, w))
        moments += [(w, m1, 0.0, w), (program.total([(w, 0.0, 1.0, w)]), m2, m3, w)]
    return program.call(lambda moment, area: middle + moment / area, program.total(moments), program.total(areas))


def _crisp(base: RuleBase, program: Program, output: Linguistic, activations: Activations, cells: int | None) -> Degree:
    """NaN where no rule fires."""
    clauses = [clause for clause, _ in activations]
    if base.is_sugeno or not activations:
        return _weighted(program, output, activations, base.defuzzifier != "weighted-sum")
    if has_polynomials(base, output, clauses):
        return _centre_of_sums(program, output, activations)
    samples = sample(base, output, clauses, cells)
    return program.call(lambda *strengths: defuzzify(base, samples, np.array(strengths)), *(w for _, w in activations))


def _fired(base: RuleBase) -> tuple[Program, list[Activations]]:
    program = Program(len(base.inputs))
    strengths = base.strengths(program)
    return program, [base.activations(program, strengths, number) for number in range(len(base.outputs))]


def infer(base: RuleBase, x: Floats, cells: int | None = None) -> Floats:
    """Outputs as (row, output). `cells` samples the output sets as coarsely as a circuit would."""
    program, by_output = _fired(base)
    results = [_crisp(base, program, *pair, cells) for pair in zip(base.outputs, by_output, strict=True)]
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
    strongest = [program.any_of(STANDARD, [program.zero, *(w for _, w in own)]) for own in by_output]
    return program.run(x, [program.all_of(STANDARD, [program.one, *strongest])])[:, 0]
