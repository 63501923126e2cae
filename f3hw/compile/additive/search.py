"""The table search: redraw one table at a time, under a price on cells that steers the circuit's size."""

from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from f3hw.compile.additive.annealing import PRESENT, SLOTS, TRIAL, Objective, Sample, anneal, refit
from f3hw.compile.additive.entries import MOMENTS, Coding
from f3hw.compile.additive.fields import FIELD, Prices, Shared, addresses_of, share
from f3hw.compile.additive.losses import Grid, Loss
from f3hw.compile.additive.model import TableSums, Term
from f3hw.compile.additive.neurons import Layer

BATCH = 4  # tables that are annealed at once. It is fixed, so that the result does not depend on the threads.
_SAMPLED_POINTS = 3072
_MOVES = 256  # of one table's annealing
_NEW_TABLE_CHANCE = 0.2
_NEW_WIDTH = 2
_CHANCE_GAIN = 0.1  # of an entry, as a share of the loss that a sampled point stands for
_FIRST_ELASTICITY = 1.0  # price × cells / loss
_LEAST_ELASTICITY = 0.05  # with a lower price, tables would grow without gain
_PRICE_GAIN = 2.0  # of the price's logarithm for each round of visits, by the relative excess of cells
_MOST_PRICE_STEP = 0.03  # of that logarithm, for each batch
_LEAST_LOSS = 0.01  # so that cells have a price even where the fit is perfect
_NEURON_PRICE_STEPS = (-0.01, 0.03)  # of its logarithm, while a layer is within its size and while it is not
_LEAST_NEURON_CELLS = 0.3  # below which a group would take neurons that rounding hides
_FEWEST_STEERED = 10  # tables: a smaller circuit is steered no faster


class _Placed(NamedTuple):
    """A table of the circuit, on the points."""

    term: Term
    addresses: np.ndarray
    values: np.ndarray


class _Proposal(NamedTuple):
    fields: np.ndarray
    addresses: np.ndarray
    coding: Coding


class _Visit(NamedTuple):
    placed: _Placed
    grid: Grid
    objective: Objective


class _Workspace:
    """For one table of a batch."""

    def __init__(self, codes: np.ndarray, loss: Loss) -> None:
        inputs, points = codes.shape
        self.sample = Sample.empty(inputs, min(_SAMPLED_POINTS, points + BATCH), loss.run_length)
        self.runs = np.zeros((points, loss.run_length), dtype=np.float32)
        self.importance = np.zeros(points, dtype=np.float32)


class TableSearch:
    """`codes` is (input, point). `other_cells` are those that follow the sums, such as an argmax."""

    def __init__(
        self, codes: np.ndarray, loss: Loss, prices: Prices, other_cells: float, seed: int, layer: Layer | None = None
    ) -> None:
        self.loss = loss
        self.price = 0.0
        self.present = TableSums((), np.zeros(len(loss.sums)), loss.total(), other_cells)
        self._codes = codes
        self._prices = prices
        self._other_cells = other_cells
        self._layer = layer
        self._neuron_price = 0.0
        self._shapes = layer.shapes if layer else np.zeros((0, 0, 0), dtype=np.float32)
        self._no_fields = np.zeros(1 if layer else SLOTS, dtype=FIELD)
        self._rng = np.random.default_rng(seed)
        self._placed: list[_Placed] = []
        self._biases = self.present.biases.copy()
        self._workspaces = [_Workspace(codes, loss) for _ in range(BATCH)]
        self._nowhere = np.zeros(codes.shape[1], dtype=np.int16)

    def step(self, excess: float, temperature: float, pool: Executor) -> None:
        """Redraw a batch of tables. `excess` is the share of cells that are too many, and `temperature` is in cells."""
        self._steer(excess)
        if self._layer:
            self._steer_neurons(self._layer.size)
        visits = [self._visit(placed, temperature) for placed in self._choose_tables()]
        proposals = list(pool.map(self._propose, visits, self._workspaces))
        for visit, proposal in zip(visits, proposals, strict=True):
            self._settle(visit, proposal)
        self._refit_bias(visits[0].placed.term.number)
        terms = tuple(placed.term for placed in self._placed)
        _, field_cells = share((term.fields for term in terms), self._prices._replace(digit=0.0))
        cells = self._other_cells + field_cells + sum(term.cells for term in terms)
        self.present = TableSums(terms, self._biases.copy(), self.loss.total(), cells)

    def _steer(self, excess: float) -> None:
        loss_per_cell = max(self.present.loss, _LEAST_LOSS) / max(self.present.cells, _FEWEST_STEERED)
        self.price = self.price or _FIRST_ELASTICITY * loss_per_cell
        step = _PRICE_GAIN * excess / max(len(self._placed), _FEWEST_STEERED)
        self.price *= np.exp(np.clip(step, -_MOST_PRICE_STEP, _MOST_PRICE_STEP))
        self.price = max(self.price, _LEAST_ELASTICITY * loss_per_cell)

    def _steer_neurons(self, most: int) -> None:
        step = _NEURON_PRICE_STEPS[self.present.neurons > most]
        self._neuron_price = max(self._neuron_price * np.exp(step), _LEAST_NEURON_CELLS * self.price)
        cells = float(self._neuron_price / self.price)
        has_groups = self.loss.run_length == MOMENTS
        self._prices = self._prices._replace(neuron=cells) if has_groups else self._prices._replace(digit=cells)

    def _choose_tables(self) -> list[_Placed]:
        count = min(self._rng.binomial(BATCH, 1 - _NEW_TABLE_CHANCE), len(self._placed))
        chosen = [self._placed[index] for index in self._rng.choice(len(self._placed), count, replace=False)]
        for number in self._rng.choice(self.loss.free_sums, BATCH - count):
            blank = Term(int(number), self._no_fields, 0, 0, np.zeros(1, dtype=int), 0.0)
            chosen.append(_Placed(blank, self._nowhere, blank.values_at(self._nowhere)))
        return chosen

    def _visit(self, placed: _Placed, temperature: float) -> _Visit:
        grid = self.loss.grid_for(placed.term, float(placed.values.mean()), self._rng)
        objective = Objective(
            price=self.price,
            entry_price=_CHANCE_GAIN * self.present.loss / _SAMPLED_POINTS,
            prior=self.loss.prior,
            middle=grid.middle,
            temperature=temperature * self.price,
            moves=_MOVES,
            seed=int(self._rng.integers(2**31)),
            shapes=self._shapes,
        )
        return _Visit(placed, grid, objective)

    def _lift(self, visit: _Visit, workspace: _Workspace) -> tuple[np.ndarray, Shared]:
        """Ready a workspace for a table. Returns its sum at level 0, and the rest of the circuit."""
        term = visit.placed.term
        rest = self.loss.sums[term.number] - visit.placed.values + visit.grid.offset
        self.loss.fill_runs(term.number, rest, float(1 << visit.grid.shift), workspace.runs, workspace.importance)
        coding = (term.width or _NEW_WIDTH, max(term.shift - visit.grid.shift, 0), -visit.grid.offset, 0, 0, 0, 0)
        workspace.sample.codings[PRESENT] = coding
        others = (placed.term.fields for placed in self._placed if placed is not visit.placed)
        return rest, share(others, self._prices)[0]

    def _propose(self, visit: _Visit, workspace: _Workspace) -> _Proposal:
        """Changes nothing but the workspace, so that any number may run at once."""
        _, shared = self._lift(visit, workspace)
        fields = visit.placed.term.fields.copy()
        runs = workspace.runs
        anneal(fields, self._codes, runs, workspace.importance, workspace.sample, shared, self._prices, visit.objective)
        return _Proposal(fields, addresses_of(fields, self._codes), workspace.sample.codings[PRESENT].copy())

    def _settle(self, visit: _Visit, proposal: _Proposal) -> None:
        """Keep the best on all points of three tables: the present one with new entries, the proposed one, or none."""
        workspace = self._workspaces[0]
        sample = workspace.sample
        rest, shared = self._lift(visit, workspace)
        objective = visit.objective._replace(entry_price=0.0)
        present = _Proposal(visit.placed.term.fields, visit.placed.addresses, sample.codings[PRESENT].copy())
        nothing = _Proposal(self._no_fields, self._nowhere, present.coding)
        head_start = objective.temperature * self._rng.exponential()
        rivals = []
        for rival in (nothing, present, proposal):
            sample.codings[PRESENT] = rival.coding
            energy = refit(rival.fields, rival.addresses, workspace.runs, sample, shared, self._prices, objective)
            fitted = rival._replace(coding=sample.codings[TRIAL].copy())
            codes = sample.histogram.codes[: 1 << rival.fields["bits"].sum()].copy()
            rivals.append((energy - (head_start if rival is proposal else 0), fitted, codes))
        _, (fields, addresses, coding), codes = min(rivals, key=lambda rival: rival[0])

        number = visit.placed.term.number
        width, shift, _, _, neurons, _, cells = coding.item()
        term = Term(number, fields, width, shift + visit.grid.shift, codes, cells, neurons)
        base = float(coding["base"]) * (1 << visit.grid.shift)
        values = term.values_at(addresses)
        self._biases[number] += visit.grid.offset + base
        self.loss.set_sum(number, rest + base + values)
        self._placed = [placed for placed in self._placed if placed is not visit.placed]
        if term.width:
            self._placed.append(_Placed(term, addresses, values))

    def _refit_bias(self, number: int) -> None:
        workspace = self._workspaces[0]
        offset = self.loss.best_offset(number, workspace.runs, workspace.importance)
        self._biases[number] += offset
        self.loss.set_sum(number, self.loss.sums[number] + offset)
