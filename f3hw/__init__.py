"""From data to small, verified FPGA circuits, through networks of fuzzy flip-flops."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Names load on first use, because numba, scikit-learn and Amaranth each take a large part of a second.
_HOMES = {
    "errors": ["F3hwError"],
    "fuzzy.norms": ["norm"],
    "fuzzy.flipflops": ["flipflop"],
    "fuzzy.neurons": ["neuron"],
    "fuzzy.sets": ["fuzzy_set"],
    "fuzzy.operations": ["complement", "alpha_cut", "compose"],
    "models.rules.written": ["rule_base"],
    "api.tune": ["tune"],
    "api.rules": ["show_rules"],
    "data.tables": ["read_table"],
    "documents": ["load", "save"],
    "training.estimators": ["F3NNRegressor", "F3NNClassifier", "RuleBaseRegressor", "RuleBaseClassifier"],
    "api.train": ["train"],
    "api.quantize": ["quantize"],
    "api.export": ["export"],
    "api.verify": ["verify"],
    "api.synth": ["synth"],
    "api.predict": ["predict"],
    "api.build": ["build"],
    "api.study": ["study"],
    "api.flipflops": ["simulate_flipflop", "plot_flipflop", "export_flipflop"],
    "compile.uniform.flipflops": ["quantize_flipflop"],
    "backends.gateware.components": ["component"],
    "api.reload": ["reload"],
    "boards.client": ["BoardClient"],
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}
__all__ = list(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'f3hw' has no attribute {name!r}")
    return getattr(import_module(f"f3hw.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
