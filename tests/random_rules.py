"""Random rule bases, and a slow and obvious way to run them."""

from functools import reduce

import numpy as np
from hypothesis import strategies as st

import f3hw

NORMS = [
    ("standard",),
    ("algebraic",),
    ("lukasiewicz",),
    ("trigonometric",),
    ("hamacher", 2),
    ("hamacher", 0),
    ("yager", 2),
]
MAMDANI = [
    "centroid",
    "centre-of-sums",
    "bisector",
    "first-of-maxima",
    "mean-of-maxima",
    "last-of-maxima",
    "largest-area",
]
HEDGES = {"": lambda m: m, "very ": np.square, "somewhat ": np.sqrt, "not ": lambda m: 1 - m}
HEDGES["intensify "] = lambda m: np.where(m < 0.5, 2 * m * m, 1 - 2 * (1 - m) ** 2)


def random_set(rng, centre, width):
    a, b, c, d = centre + width * np.sort(rng.uniform([-1, -0.3, 0, 0.6], [-0.6, 0, 0.3, 1]))
    shapes = [("triangle", a, b, d), ("trapezoid", a, b, c, d), ("trapezoid", a, a, c, d), ("pi", a, b, c, d)]
    return f3hw.fuzzy_set(*[*shapes, ("gaussian", width / 2, b), ("bell", width / 2, 2, b)][rng.integers(6)])


@st.composite
def systems(draw, defuzzifiers=(*MAMDANI, "weighted-average", "weighted-sum"), hedges=tuple(HEDGES)):
    """A model of inputs a and b from 0 to 10, and its oracle."""
    rng, method = np.random.default_rng(draw(st.integers(0, 999))), draw(st.sampled_from(defuzzifiers))
    gate, implication = f3hw.norm(*draw(st.sampled_from(NORMS))), f3hw.norm(*draw(st.sampled_from(NORMS[:3])))
    sets = {name: {f"t{at}": random_set(rng, 5 * at, 7) for at in range(3)} for name in "ab"}
    is_sugeno = method.startswith("weighted")
    meanings = {
        f"t{at}": rng.normal(size=3).tolist() if is_sugeno else random_set(rng, 3 + 2 * at, 2.5) for at in range(4)
    }
    rules = [
        (
            [(rng.choice(hedges), f"t{rng.integers(3)}") for _ in "ab"],
            rng.choice(["and", "and", "or"]),
            term,
            rng.choice([1, 0.6]),
        )
        for term in meanings
    ]
    said = [
        f"if {f' {join} '.join(f'{name} is {hedge}{term}' for name, (hedge, term) in zip('ab', clauses, strict=True))} "
        f"then y is {conclusion} with {weight}"
        for clauses, join, conclusion, weight in rules
    ]
    options = {"conjunction": gate, "disjunction": gate, "implication": implication, "defuzzifier": method}
    model = f3hw.rule_base(
        {name: ((0, 10), own) for name, own in sets.items()}, {"y": ((0, 12), meanings)}, said, **options
    )

    def oracle(row):
        strengths = [
            weight
            * reduce(
                gate.t if join == "and" else gate.s,
                [HEDGES[h](sets[n][t](x)) for (h, t), n, x in zip(clauses, "ab", row, strict=True)],
            )
            for clauses, join, _, weight in rules
        ]
        if is_sugeno:
            total = sum(w * np.dot(own, [*row, 1]) for w, own in zip(strengths, meanings.values(), strict=True))
            return total if method == "weighted-sum" else total / sum(strengths) if any(strengths) else 6
        y = np.linspace(0, 12, 24001)
        implied = np.array([implication.t(w, own(y)) for w, own in zip(strengths, meanings.values(), strict=True)])
        heights = {"centre-of-sums": implied.sum(axis=0), "largest-area": max(implied, key=sum)}.get(
            method, implied.max(axis=0)
        )
        if not heights.any():
            return 6
        peaks = y[heights > heights.max() * (1 - 1e-9)]
        positions = {"first-of-maxima": peaks[0], "mean-of-maxima": peaks.mean(), "last-of-maxima": peaks[-1]}
        positions["bisector"] = y[np.searchsorted(heights.cumsum(), heights.sum() / 2)]
        return positions.get(method, np.average(y, weights=heights))

    return model, oracle
