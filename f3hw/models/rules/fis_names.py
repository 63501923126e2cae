"""What .fis files call sets, operators and hedges."""

import re

from f3hw.errors import InputError
from f3hw.fuzzy.norms import FAMILIES, Norm
from f3hw.fuzzy.operations import Hedge
from f3hw.models.rules.base import Defuzzifier

FAR = 1e30  # a corner this far out is at infinity
SHAPES = {
    "trimf": "triangle",
    "trapmf": "trapezoid",
    "rampmf": "ramp",
    "constant": "singleton",
    "smf": "s",
    "zmf": "z",
    "pimf": "pi",
    "gaussmf": "gaussian",
    "gauss2mf": "two-gaussians",
    "gbellmf": "bell",
    "sigmf": "sigmoid",
    "dsigmf": "sigmoid-difference",
    "psigmf": "sigmoid-product",
}
DEFUZZIFIERS: dict[str, Defuzzifier] = {
    "centroid": "centroid",
    "bisector": "bisector",
    "som": "first-of-maxima",
    "mom": "mean-of-maxima",
    "lom": "last-of-maxima",
    "wtaver": "weighted-average",
    "wtsum": "weighted-sum",
    "largest_area": "largest-area",
}
# The names of a norm and of its conorm. The first pair for a norm is the one that is written.
_NORMS = [
    ("min", "max", Norm("standard")),
    ("prod", "probor", Norm("algebraic")),
    ("bounded_difference", "bounded_sum", Norm("lukasiewicz")),
    ("einstein_product", "einstein_sum", Norm("hamacher", 2.0)),
    ("hamacher_product", "hamacher_sum", Norm("hamacher", 0.0)),
    ("nilpotent_minimum", "nilpotent_maximum", Norm("nilpotent")),
]
# The fraction of a rule's index, in hundredths. Octave's is a power in tenths; fuzzylite has only these.
FUZZYLITE_HEDGES: dict[int, Hedge] = {0: 1.0, 5: 0.5, 20: 2.0, 30: "intensify", 40: 4.0}


def norm_name(norm: Norm, is_conorm: bool) -> str:
    """Norms that other tools lack get the name of a function that their user would have to supply."""
    made_up = f"{norm.name.replace('-', '_')}_{'sum' if is_conorm else 'product'}" + f"_{norm.p}" * (norm.p is not None)
    return next((names[is_conorm] for *names, own in _NORMS if own == norm), made_up)


def norm_named(name: str, is_conorm: bool) -> Norm:
    for *names, norm in _NORMS:
        if names[is_conorm] == name:
            return norm
    found = re.fullmatch(rf"([a-z_]+)_{'sum' if is_conorm else 'product'}(?:_(-?\d+(?:\.\d*)?(?:e[-+]?\d+)?))?", name)
    if not found or found[1].replace("_", "-") not in FAMILIES:
        raise InputError(f"the {'conorm' if is_conorm else 't-norm'} {name!r} is not supported")
    return Norm(found[1].replace("_", "-"), float(found[2]) if found[2] else None)
