"""The options of each step, once: functions take them as keywords, and the command line is made from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any

from f3hw import limits
from f3hw.errors import InputError, choose, require, require_positive, require_whole

ROUNDINGS = ("curvature", "nearest", "truncate")


def option(default: Any, kind: type, about: str, *, many: bool = False) -> Any:
    return field(default=default, metadata={"kind": kind, "about": about, "many": many})


class Options:
    def _set(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {name: value for name, value in vars(self).items() if value != getattr(type(self), name)}

    def _choose(self, name: str, *known: str) -> None:
        if getattr(self, name) is not None:
            self._set(name, choose(name, getattr(self, name), known))


def split_options(keywords: dict[str, Any], *groups: Any) -> list[Any]:
    """One instance of each group, made from the keywords that belong to it."""
    names = [[entry.name for entry in fields(group)] for group in groups]
    known = [name for of_group in names for name in of_group]
    keywords = {choose("option", keyword, known): value for keyword, value in keywords.items()}
    given = [{name: keywords[name] for name in of_group if name in keywords} for of_group in names]
    return [group(**values) for group, values in zip(groups, given, strict=True)]


@dataclass(frozen=True)
class Reading(Options):
    separator: str | None = option(None, str, "Between cells: a character, 'tab' or 'space'. [detected]")
    decimal: str | None = option(None, str, "The decimal mark, '.' or ','. [detected]")
    header: int | None = option(None, int, "The line that names the columns, or 0 for none. [detected]")
    sheet: str | None = option(None, str, "A workbook's sheet. [the one that holds a table]")

    def __post_init__(self) -> None:
        self._choose("decimal", ".", ",")
        require_whole("header", self.header, 0)
        if self.separator is not None:
            self._set("separator", {"tab": "\t", "\\t": "\t", "space": " "}.get(self.separator, self.separator))
            require(len(self.separator) == 1, "separator", "one character, 'tab' or 'space'", self.separator)


Names = str | int | Sequence[str | int] | None


@dataclass(frozen=True)
class Columns(Options):
    target: Names = option(None, str, "Columns to predict, by name or from 1, with commas. [the last]", many=True)
    features: Names = option(None, str, "Input columns, likewise. [the other columns of numbers]", many=True)
    task: str | None = option(None, str, "classify or regress, for a target of a few whole numbers.")

    def __post_init__(self) -> None:
        self._choose("task", "classify", "regress")


@dataclass(frozen=True)
class Training(Options):
    hidden: Any = option(None, str, "Neurons in each hidden layer, such as 4,3; 0 for none. [chosen]")
    neuron: str | None = option(None, str, "A flip-flop, or tanh, logistic or relu. [jk-trigonometric]")
    q: float | None = option(None, float, "The neuron's held state Q. [its default]")
    p: float | None = option(None, float, "The parameter of its norm. [its default]")
    learn_neuron: bool = option(False, bool, "Learn Q and p as well.")
    rules: int | None = option(None, int, "Learn this many Mamdani rules, in place of a network.")
    norm: str | None = option(None, str, "Their AND: standard, algebraic, hamacher or trigonometric. [algebraic]")
    repair: str | None = option(None, str, "Of their corners: reduce, merge or swap. [the algorithm's]")
    sets: Any = option(None, str, "Or derive a Sugeno system with this many sets an input, or 'auto'.")
    rbf: int | None = option(None, int, "Or fit this many Gaussian RBF units.")
    algorithm: Any = option("auto", str, "auto, bmam, bma, mbma, ibma, 3bma-qn, bea, pbga, ga, lm, ...")
    alpha: float | None = option(None, float, "Weight decay; 0 turns it off. [chosen from the data]")
    class_weight: Any = option(None, str, "balanced, or LABEL=W to count a class W times. May be repeated.", many=True)
    tolerance: float | None = option(None, float, "An RMSE, as a share of the range, that needs no larger network.")
    max_time: float | None = option(None, float, "Search for this many seconds.")
    generations: int | None = option(None, int, "Stop after this many generations.")
    evaluations: int | None = option(None, int, "Stop after this many passes over the rows.")
    target_mse: float | None = option(None, float, "Stop at this training MSE, in the target's units.")
    split: str = option("auto", str, "auto holds out whole stretches or levels where rows are alike; rows does not.")
    seed: int = option(0, int, "Seeds the search and the choice of held-out rows.")
    jobs: int | None = option(None, int, "Threads. The result does not depend on them. [all cores]")

    @property
    def makes_rules(self) -> bool:
        return any((self.rules, self.sets, self.rbf))

    def _require_one_kind_of_model(self) -> None:
        kinds = [("hidden", "neuron", "q", "p", "learn_neuron"), ("rules", "norm", "repair"), ("sets",), ("rbf",)]
        of_each_kind = [[name for name in names if name in self.given()] for names in kinds]
        given = [names for names in of_each_kind if names]
        if len(given) > 1:
            raise InputError(f"{given[0][0]} and {given[1][0]} belong to different kinds of model. Leave one out")
        require(bool(self.rules) or not (self.norm or self.repair), "rules", "given, with norm or repair", self.rules)
        is_direct = self.sets or self.rbf
        require(not is_direct or self.algorithm == "auto", "algorithm", "left out with sets or rbf", self.algorithm)

    def __post_init__(self) -> None:
        if self.hidden is not None:
            self._set("hidden", _whole_numbers("hidden", self.hidden))
        if self.class_weight in ("balanced", ("balanced",)):
            self._set("class_weight", "balanced")
        elif self.class_weight is not None:
            self._set("class_weight", _named_numbers("class_weight", self.class_weight))
        require_whole("rules", self.rules, 1, limits.RULES)
        require_whole("rbf", self.rbf, 1, limits.RULES)
        require(str(self.sets) in ("None", "auto", *map(str, range(2, 33))), "sets", "2 to 32, or 'auto'", self.sets)
        self._choose("repair", "reduce", "merge", "swap")
        self._choose("split", "auto", "rows")
        self._require_one_kind_of_model()
        is_valid = self.alpha is None or (isinstance(self.alpha, Real) and 0 <= self.alpha < float("inf"))
        require(is_valid, "alpha", "0 or more", self.alpha)
        require_positive("max_time", self.max_time)
        require_positive("target_mse", self.target_mse)
        require_positive("tolerance", self.tolerance)
        require_whole("generations", self.generations, 1)
        require_whole("evaluations", self.evaluations, 1)
        require_whole("seed", self.seed, 0)
        require_whole("jobs", self.jobs, -1024, 1024)
        require(self.jobs != 0, "jobs", "a number of threads, or -1 for all cores", self.jobs)


def _named_numbers(option_name: str, given: Any) -> tuple[tuple[str, float], ...]:
    """Pairs of a name, or "" for all others, and a positive number: from N, "NAME=N", a mapping, or several."""
    if isinstance(given, Mapping):
        given = list(given.items())
    pairs = []
    for entry in given if isinstance(given, list | tuple) else [] if given is None else [given]:
        name, number = entry if isinstance(entry, list | tuple) else str(entry).rpartition("=")[::2]
        try:
            number = float(number)
        except (TypeError, ValueError):
            raise InputError(f"{option_name} must be a number or NAME=NUMBER, but it is {entry!r}") from None
        require_positive(option_name, number)
        pairs.append((str(name), number))
    return tuple(pairs)


def _whole_numbers(name: str, given: Any) -> tuple[int, ...]:
    listed = given.replace(",", " ").split() if isinstance(given, str) else given
    sizes = [str(size) for size in (listed if hasattr(listed, "__iter__") else [listed])]
    if sizes == ["0"]:
        return ()
    is_valid = all(size.isdecimal() and int(size) > 0 for size in sizes)
    require(is_valid, name, "positive whole numbers, such as 4,3", given)
    return tuple(map(int, sizes))


@dataclass(frozen=True)
class Tuning(Options):
    vary: str = option("weights", str, "weights of the rules, or sets for their peaks.")
    drop: bool = option(False, bool, "Remove the rules whose weight collapses.")
    generations: int | None = option(None, int, "Stop after this many generations.")
    max_time: float | None = option(None, float, "Search for this many seconds.")
    seed: int = option(0, int, "Seeds the search.")

    def __post_init__(self) -> None:
        self._choose("vary", "weights", "sets")
        require_whole("generations", self.generations, 1)
        require_positive("max_time", self.max_time)
        require_whole("seed", self.seed, 0)


@dataclass(frozen=True)
class Precision(Options):
    bits: int | None = option(None, int, "Word length of weights and inner signals, and of the ports.")
    max_rmse: Any = option((), str, "Find the smallest circuit with this RMSE; NAME=E is for one target.", many=True)
    max_error: Any = option((), str, "... or with no larger error, on the rows and between them.", many=True)
    min_accuracy: float | None = option(None, float, "... or, for classes, with this accuracy, such as 0.95.")
    max_cells: int | None = option(None, int, "Or find the most accurate circuit of at most this many cells.")
    monotonic: Any = option((), str, "An input along which no output may turn back. May be repeated.", many=True)
    effort: float = option(1.0, float, "Scales the time that the search for a small circuit takes.")
    input_bits: int | None = option(None, int, "Spread this many bits over the range of each input that is not whole.")
    port: Any = option((), str, "NAME=s8.4, NAME=u12 or NAME=BITS:LOW:HIGH. NAME may be p*; repeat it.", many=True)
    in_range: bool = option(False, bool, "Add an output bit that is 0 where an input is outside its trained range.")
    scores: bool = option(False, bool, "Give a classifier's core an output for each class's score as well.")
    rounding: str = option("curvature", str, "How --bits rounds: curvature, nearest or truncate.")

    def __post_init__(self) -> None:
        require_whole("bits", self.bits, *limits.WORD_BITS)
        require_whole("input_bits", self.input_bits, 1, limits.WORD_BITS[1])
        for name in ("max_rmse", "max_error"):
            self._set(name, _named_numbers(name, getattr(self, name)))
        for name in ("min_accuracy", "effort"):
            require_positive(name, getattr(self, name))
        require((self.min_accuracy or 0) <= 1, "min_accuracy", "a share, such as 0.95", self.min_accuracy)
        require(not (self.bits and self.has_budget), "bits", "left out when there is a budget", self.bits)
        require_whole("max_cells", self.max_cells, 1)
        is_alone = not (self.max_cells and self.has_error_budget)
        require(is_alone, "max_cells", "left out when the error has a budget", self.max_cells)
        self._choose("rounding", *ROUNDINGS)
        for name in ("port", "monotonic"):
            given = getattr(self, name) or ()
            self._set(name, (given,) if isinstance(given, str) else tuple(given))

    @property
    def has_error_budget(self) -> bool:
        return any((self.max_rmse, self.max_error, self.min_accuracy))

    @property
    def has_budget(self) -> bool:
        return self.has_error_budget or bool(self.max_cells)

    @property
    def implied_task(self) -> str | None:
        if self.min_accuracy or self.scores:
            return "classify"
        return "regress" if self.has_error_budget else None


@dataclass(frozen=True)
class Hardware(Options):
    device: str | None = option(None, str, "ecp5-25k, ice40-hx8k, ice40-up5k, ... [ecp5-25k]")
    clock: float | None = option(None, float, "The frequency to pipeline for, in MHz. [the device's usual]")
    dsp: bool | None = option(None, bool, "Use DSP blocks where they help. [yes]")
    bram: bool | None = option(None, bool, "Use block RAM where it helps. [yes]")

    def __post_init__(self) -> None:
        require_positive("clock", self.clock)

    def over(self, earlier: "Hardware") -> "Hardware":
        """These choices, and those of an earlier step where these are silent."""
        return Hardware(**earlier.given() | self.given())


@dataclass(frozen=True)
class Packaging(Options):
    name: str | None = option(None, str, "The Verilog module's name. [from the data file]")
    interface: str = option("axis", str, "axis for AXI4-Stream, or bare for a free-running pipeline.")
    arch: str | None = option(None, str, "parallel, or folded onto a few multipliers. [parallel]")
    lanes: int | None = option(None, int, "A folded core's multipliers. [4]")
    reload: bool = option(False, bool, "Give a folded core an AXI4-Lite port that loads new weights.")

    def __post_init__(self) -> None:
        self._choose("interface", "axis", "bare")
        self._choose("arch", "parallel", "folded")
        require_whole("lanes", self.lanes, 1, 256)
        if self.lanes or self.reload:
            require(self.arch != "parallel", "arch", "folded, to have lanes or to reload", self.arch)
            self._set("arch", "folded")
        require(self.arch != "folded" or self.interface == "axis", "a folded core's interface", "axis", self.interface)


@dataclass(frozen=True)
class Checks(Options):
    vectors: int | None = option(None, int, "Random vectors to simulate. [every code up to 22 bits, or a million]")
    netlist: bool = option(False, bool, "Simulate the synthesized netlist too. Only for an iCE40.")
    formal: bool = option(False, bool, "Prove the rules of the stream.")

    def __post_init__(self) -> None:
        require_whole("vectors", self.vectors, 1, 50_000_000)


@dataclass(frozen=True)
class Studying(Options):
    seeds: int | None = option(None, int, "Repeat each trial with this many seeds. [3, or 9 in an experiment]")
    word_lengths: Any = option("4,6,8,10,12,14,16", str, "The word lengths to try.")
    neurons: Any = option(None, str, "The neurons to try, with commas. [jk-trigonometric,jk-algebraic,d-lukasiewicz]")
    scheduler: str | None = option(None, str, "The address of a Dask scheduler. [local cores]")

    def __post_init__(self) -> None:
        require_whole("seeds", self.seeds, 1, 1000)
        self._set("word_lengths", _whole_numbers("word_lengths", self.word_lengths))
        for bits in self.word_lengths or (0,):
            require_whole("a word length", bits, *limits.WORD_BITS)
        if isinstance(self.neurons, str):
            self._set("neurons", tuple(self.neurons.replace(",", " ").split()))
