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
_MADE_UP_NORM = re.compile(r"(?P<family>[a-z_]+)_(?P<gate>sum|product)(?:_(?P<p>-?\d+(?:\.\d*)?(?:e[-+]?\d+)?))?")


def octave_hedge(hundredths: int) -> float:
    """The power that the fraction of a rule's index stands for in Octave."""
    return hundredths / 10 if hundredths else 1.0


def _gate_word(is_conorm: bool) -> str:
    return "sum" if is_conorm else "product"


def norm_name(norm: Norm, is_conorm: bool) -> str:
    """Norms that other tools lack get the name of a function that their user would have to supply."""
    for t_name, s_name, known in _NORMS:
        if known == norm:
            return s_name if is_conorm else t_name
    made_up = f"{norm.name.replace('-', '_')}_{_gate_word(is_conorm)}"
    return made_up if norm.p is None else f"{made_up}_{norm.p}"


def norm_named(name: str, is_conorm: bool) -> Norm:
    for t_name, s_name, norm in _NORMS:
        if name == (s_name if is_conorm else t_name):
            return norm
    found = _MADE_UP_NORM.fullmatch(name)
    if found and found["gate"] == _gate_word(is_conorm):
        family = found["family"].replace("_", "-")
        if family in FAMILIES:
            return Norm(family, float(found["p"]) if found["p"] else None)
    raise InputError(f"the {'conorm' if is_conorm else 't-norm'} {name!r} is not supported")
