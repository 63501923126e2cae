"""The circuit: an immutable graph of integer operations."""

from dataclasses import dataclass
from functools import cached_property

from f3hw import limits
from f3hw.circuit.intervals import Analysis, Interval
from f3hw.circuit.operations import Node, Table
from f3hw.errors import require


@dataclass(frozen=True)
class Circuit:
    """Nodes come after their operands.

    The last `states` inputs are registers. They start at 0, and after each sample take the values of the last
    `states` outputs.
    """

    inputs: tuple[Interval, ...]
    nodes: tuple[Node, ...]
    tables: tuple[Table, ...]
    outputs: tuple[int, ...]
    states: int = 0

    def __post_init__(self) -> None:
        require(len(self.nodes) <= limits.NODES, "a circuit's size", f"at most {limits.NODES:,}", len(self.nodes))
        require(all(0 <= output < len(self.nodes) for output in self.outputs), "outputs", "nodes", self.outputs)
        states_fit = 0 <= self.states <= min(len(self.inputs), len(self.outputs))
        require(states_fit, "states", "at most the number of inputs and outputs", self.states)
        for state in range(-self.states, 0):
            next_state = self.intervals[self.outputs[state]]
            with_reset = Interval(min(next_state.low, 0), max(next_state.high, 0))
            require(with_reset.within(self.inputs[state]), "a next state", "inside the state's interval", next_state)

    @cached_property
    def intervals(self) -> tuple[Interval, ...]:
        """Derived, never stored, so that an edited file cannot claim a false one."""
        analysis = Analysis(self.inputs, self.tables)
        return tuple(analysis.append(node) for node in self.nodes)
