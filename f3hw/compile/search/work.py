"""A model of the seconds that a search has spent on a typical core. Unlike a clock, it makes runs repeat."""


class Work:
    """Each coefficient is the time of that step, in seconds. They set only how the effort is shared out."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def add_mutation(self) -> None:
        self.seconds += 1e-3

    def add_setup(self, nodes: int) -> None:
        self.seconds += 4e-4 + 2e-4 * nodes

    def add_training(self, iterations: int, residuals: int, units: int, parameters: int) -> None:
        forward = 1.6e-9 * units
        normal_equations = 6e-12 * parameters * (parameters + 60)
        cholesky = 3e-12 * parameters**3
        self.seconds += iterations * (residuals * (forward + normal_equations) + cholesky)

    def add_rounding(self, nodes: int, weights: int) -> None:
        self.seconds += 6e-4 * nodes + 1e-4 * weights

    def add_lowering(self, operations: int, rows: int) -> None:
        self.seconds += operations * (6e-5 + 5e-9 * rows)
