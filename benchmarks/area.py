"""Area at equal error, from real synthesis and simulated Verilog. Name tables to print only those."""

import logging
from concurrent.futures import ProcessPoolExecutor
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
from common import DOCS, LOGIC_ONLY, TABLES, heading, published, row, run, simulated, verdict

import f3hw
from f3hw.backends.verilog import core_verilog
from f3hw.errors import BudgetError
from f3hw.report.figures import encoded, figure
from f3hw.studies.functions import FUNCTIONS
from f3hw.targets.devices import target_of
from f3hw.targets.mapping import map_circuit
from f3hw.tools.running import scratch_folder
from f3hw.tools.synthesis import HARNESS, harness, place_and_route, synthesize

TASKS = {
    "2sin": (1, lambda u: FUNCTIONS["2sin"].formula(100 * u[:, 0])),
    "6iv": (6, lambda u: (FUNCTIONS["6iv"].at(u) - 2.181) / 22.233),
    "2iv": (2, lambda u: FUNCTIONS["2iv"].at(u) / 2 + 0.5),
    "dew point": (2, lambda u: (FUNCTIONS["dew-point"].at(u) + 40) / 90),
}
# RMSE and cells of HGQ2 0.2.0 with alkaid 0.8.2, tuned for each task. They are quoted, and not measured in this run.
PEER = {
    "2sin": [(0.0044, 285), (0.0021, 910)],
    "6iv": [(0.00486, 422), (0.00327, 532), (0.00213, 887)],
    "2iv": [(0.00645, 426), (0.00233, 1477)],
    "dew point": [(0.00261, 248), (0.00118, 583)],
}


def table_of(function, inputs, rows=3000, seed=1):
    u = np.random.default_rng(seed).random((rows, inputs))
    return {**{f"u{at + 1}": column for at, column in enumerate(u.T)}, "y": function(u)}


def predicted_cells(fixed):
    return map_circuit(fixed.circuit, target_of(fixed.hardware)).cells


def point(case):
    (inputs, function), budget = TASKS[case[0]], case[1]
    ports, fresh = [f"u{at + 1}=10:0:1" for at in range(inputs)], np.random.default_rng(2).random((20_000, inputs))
    with TemporaryDirectory() as folder:
        began = process_time()
        built = f3hw.build(
            table_of(function, inputs), folder, max_rmse=budget, port=ports, verify=False, synth=False, **LOGIC_ONLY
        )
        seconds, placed = process_time() - began, f3hw.synth(folder, clock=200)
        return (
            float(np.sqrt(np.mean((simulated(folder, fresh) - function(fresh)) ** 2))),
            placed,
            seconds,
            predicted_cells(built.fixed),
        )


def draw(ours):
    """The README's picture, from each function's measured RMSE and cells."""
    with figure(1, len(PEER), (2.5, 2.5), sharey=True) as (whole, plots):
        for axes, name in zip(plots, PEER, strict=True):
            for label, points in (("f3hw", ours[name]), ("HGQ2 and alkaid, quoted", PEER[name])):
                errors, cells = np.transpose(points)
                axes.plot(100 * errors, cells, "o-", label=label)
            axes.set(title=name, xlabel="RMSE, % of the range", xlim=(0, 0.7), ylim=(0, 1550))
        plots[0].set_ylabel("ECP5 cells")
        whole.legend(*plots[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
        (DOCS / "images" / "area.png").write_bytes(encoded(whole, dpi=100))


def targets():
    ours = {name: [] for name in PEER}
    ratios = []
    cases = [(name, *pair) for name, points in PEER.items() for pair in points]
    columns = "function", "budget", "peer's cells", "RMSE", "cells", "ratio", "MHz", "CPU s", "cost model", ""
    heading("One build for each point", *columns)
    with ProcessPoolExecutor() as pool:
        for (name, budget, peer), (rmse, placed, seconds, modelled) in zip(cases, pool.map(point, cases), strict=True):
            met = rmse <= budget and 2 * placed.cells <= peer and placed.mhz >= 100 and seconds < 60
            figures = f"{peer / placed.cells:.1f}×", round(placed.mhz), round(seconds), round(modelled)
            row(name, budget, peer, rmse, placed.cells, *figures, verdict(met))
            ours[name].append((rmse, placed.cells))
            ratios.append(peer / placed.cells)
    print(f"\nThe geometric mean is {np.exp(np.mean(np.log(ratios))):.2f}×.")
    draw(ours)


def bumps(u, count, width, seed):
    rng = np.random.default_rng(seed)
    centres, heights = rng.uniform(0.15, 0.85, (count, 2)), rng.uniform(0.3, 0.5, count) * (-1) ** np.arange(count)
    return 0.5 + np.exp(-np.square(u[:, None] - centres).sum(axis=2) / (2 * width**2)) @ heights


BUMPS = {"three wide bumps": (3, 0.18, 11), "six narrow bumps": (6, 0.11, 12)}


def on_bumps(name):
    from table_peer import peer_point

    table = table_of(lambda u: bumps(u, *BUMPS[name]), 2)
    x, fresh = np.column_stack([table["u1"], table["u2"]]), np.random.default_rng(2).random((20_000, 2))
    truth = bumps(fresh, *BUMPS[name])
    settings = {"hiddens": [(8,)], "steps": 60_000, "prices": (2e-7, 2e-5)}
    peer = peer_point(x, table["y"][:, None], fresh, False, lambda best: 1.2 * best, **settings)
    budget = float(np.sqrt(np.mean((peer.predicted[:, 0] - truth) ** 2)))
    with TemporaryDirectory() as folder:
        began = process_time()
        f3hw.build(table, folder, max_rmse=budget, port="u*=10:0:1", verify=False, synth=False, **LOGIC_ONLY)
        seconds, cells = process_time() - began, f3hw.synth(folder).cells
        rmse = float(np.sqrt(np.mean((simulated(folder, fresh) - truth) ** 2)))
    met = verdict(rmse <= budget and 2 * cells <= peer.cells and seconds < 60)
    return budget, peer.cells, round(peer.seconds), rmse, cells, f"{peer.cells / cells:.1f}×", round(seconds), met


def surfaces():
    columns = "surface", "peer: RMSE", "cells", "CPU s", "f3hw: RMSE", "cells", "ratio", "CPU s", ""
    heading("Gaussian bumps, at the RMSE that the peer reaches", *columns)
    with ProcessPoolExecutor() as pool:
        for name, figures in zip(BUMPS, pool.map(on_bumps, BUMPS), strict=True):
            row(name, *figures)


# None of these functions and tables was used to tune the search.
SWEEPS = list(TABLES)[:5]
UNSEEN = {
    "thermistor": (1, lambda u: 1 / (1 / 298.15 + np.log((0.05 + 0.9 * u[:, 0]) / (0.95 - 0.9 * u[:, 0])) / 3950)),
    "bearing": (2, lambda u: np.arctan2(u[:, 0] - 0.5, u[:, 1] + 0.2)),
    "vector length": (3, lambda u: np.linalg.norm(u - 0.2, axis=1)),
    "two-link arm": (
        4,
        lambda u: (1 + u[:, 0]) * np.cos(2 * u[:, 1]) + (0.5 + u[:, 2]) * np.cos(2 * u[:, 1] + 2 * u[:, 3]),
    ),
    "Friedman": (5, lambda u: 10 * np.sin(np.pi * u[:, 0] * u[:, 1]) + 20 * (u[:, 2] - 0.5) ** 2 + u[:, 3:] @ (10, 5)),
}


def plain_cells(model, data, budget):
    """The fewest cells with which rounding to the nearest keeps the budget. Packing counts them; routing adds none."""
    lengths = (f3hw.quantize(model, data, bits=bits, rounding="nearest") for bits in range(3, 25))
    fixed = next(fixed for fixed in lengths if max(fixed.score.rmse) <= budget)
    design = f3hw.component(fixed, **LOGIC_ONLY)
    core, device = design.core, target_of(design.core.hardware)
    sources = core_verilog(design, fixed.about), harness(core.top, core.input_ports, core.output_ports)
    with scratch_folder() as folder:
        synthesize([source.encode() for source in sources], HARNESS, device, folder)
        return fixed.layers.bits, place_and_route(device, folder, ["--out-of-context", "--pack-only"])[0]


def against_plain_rounding(name):
    data = table_of(*UNSEEN[name][::-1]) if name in UNSEEN else published("data", name)
    columns = {"target": TABLES.get(name), "task": "regress"}
    model = f3hw.train(data, **columns, jobs=1)
    budget = max(1.1 * max(model.training.score.rmse), 0.002 * max(output.span for output in model.signature.outputs))
    with TemporaryDirectory() as folder:
        try:
            built = f3hw.build(data, folder, **columns, max_rmse=budget, jobs=1, vectors=200_000, **LOGIC_ONLY)
        except BudgetError:
            return budget, None
    figures = max(built.fixed.score.rmse), built.synthesis.cells, predicted_cells(built.fixed)
    return budget, (*figures, *plain_cells(model, data, budget))


def unseen():
    title = "Against plain rounding, at 1.1× the float RMSE or 0.2% of the range. Every core was verified."
    heading(title, "data", "budget", "RMSE", "cells", "cost model", "plain: bits", "plain: cells", "ratio")
    names, ratios, misses = [*UNSEEN, *SWEEPS], [], []
    with ProcessPoolExecutor() as pool:
        for name, (budget, figures) in zip(names, pool.map(against_plain_rounding, names), strict=True):
            if figures is None:
                row(name, budget, "refused", *[""] * 5)
                continue
            rmse, cells, modelled, bits, plain = figures
            row(name, budget, rmse, cells, round(modelled), bits, f"{plain:,}", f"{plain / cells:.1f}×")
            ratios.append(plain / cells)
            misses.append(abs(modelled / cells - 1))
    print(f"\nThe median ratio is {np.median(ratios):.1f}×, and the cost model is at most {max(misses):.0%} off.")


if __name__ == "__main__":
    logging.disable()
    run(targets, surfaces, unseen)
