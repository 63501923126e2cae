"""HGQ2's learned-table layers, trained under a rising price on LUT4s, and alkaid's Verilog through f3hw's own tools."""

import os
from time import process_time
from typing import NamedTuple

import numpy as np

from f3hw.options import Hardware
from f3hw.targets.devices import target_of
from f3hw.tools.running import scratch_folder
from f3hw.tools.synthesis import place_and_route, synthesize

os.environ["KERAS_BACKEND"] = "jax"

SNAPSHOTS = 20
BATCH = 128
MOST_WORK = 4_000_000  # steps × the first layer's tables, which is about two CPU minutes
INPUT_KIF = (1, 3, 6)  # a sign, whole and fraction bits: 10 bits of a standardized input


class Point(NamedTuple):
    predicted: np.ndarray  # for the test rows, as (row, output)
    cells: int
    seconds: float


def _network(inputs, sizes):
    import keras
    from hgq.config import LayerConfigScope, QuantizerConfigScope
    from hgq.layers import QDenseT

    addresses = QuantizerConfigScope(
        place="datalane", default_q_type="kif", overflow_mode="WRAP", round_mode="TRN", f0=4
    )
    entries = QuantizerConfigScope(place="table", default_q_type="kif", homogeneous_axis=(0,), heterogeneous_axis=None)
    with addresses, entries, LayerConfigScope(enable_ebops=True, beta0=0.0):
        layers = [QDenseT(size, table_idxs=(4, 4), batch_norm=at < len(sizes) - 1) for at, size in enumerate(sizes)]
    return keras.Sequential([keras.Input((inputs,)), *layers])


def _train(x, y, has_classes, hidden, steps, prices, validation_error):
    """For each snapshot: its LUT4s, its validation error, its weights, and the network that they belong to."""
    import keras
    from hgq.utils.sugar import BetaScheduler

    keras.utils.set_random_seed(0)
    network = _network(x.shape[1], (*hidden, y.shape[1]))
    loss = keras.losses.CategoricalCrossentropy(from_logits=True) if has_classes else "mse"
    steps_each = min(steps, MOST_WORK // (x.shape[1] * (*hidden, y.shape[1])[0])) // SNAPSHOTS
    rate = keras.optimizers.schedules.CosineDecayRestarts(0.01, steps_each, t_mul=1.0)
    network.compile(keras.optimizers.Adam(rate), loss, steps_per_execution=steps_each, jit_compile=True)
    snapshots = []

    def keep(epoch, logs):
        luts = sum(float(layer.ebops) for layer in network.layers)
        snapshots.append((luts, validation_error(network), network.get_weights()))

    schedule = np.geomspace(*prices, SNAPSHOTS)
    callbacks = [BetaScheduler(lambda epoch: schedule[epoch]), keras.callbacks.LambdaCallback(on_epoch_end=keep)]
    drawn = np.resize(np.random.default_rng(0).permutation(len(x)), steps_each * BATCH)
    network.fit(x[drawn], y[drawn], BATCH, epochs=SNAPSHOTS, callbacks=callbacks, verbose=0)
    return [(*snapshot, network) for snapshot in snapshots]


def _cells(logic):
    from alkaid.codegen.rtl import RTLModel

    device = target_of(Hardware(dsp=False, bram=False))
    with scratch_folder() as folder:
        RTLModel(logic, folder / "peer", "peer", ternary_fuse=False).write()
        for image in (folder / "peer").rglob("*.mem"):
            (folder / image.name).write_bytes(image.read_bytes())
        sources = [path.read_bytes() for path in (folder / "peer" / "src").rglob("*.v")]
        synthesize(sources, "peer", device, folder)
        return place_and_route(device, folder, ["--out-of-context", "--pack-only"])[0]


def peer_point(x, y, test_x, has_classes, tolerance, hiddens=((), (4,)), steps=20_000, prices=(5e-6, 1e-3)):
    """Its smallest circuit whose error on a fifth of the rows is at most `tolerance(the best error)`.

    With classes, `y` has a 1 for each row's class, and the circuit gives scores: it has no argmax.
    """
    from alkaid.converter import trace_model
    from alkaid.trace import trace
    from hgq.utils import trace_minmax

    began = process_time()
    mean, deviation = x.mean(axis=0), np.where(x.std(axis=0) > 0, x.std(axis=0), 1)
    _, whole, fraction = INPUT_KIF
    top = 2 ** (whole + fraction)
    x, test_x = (
        np.rint((rows - mean) / deviation * 2**fraction).clip(-top, top - 1) / 2**fraction for rows in (x, test_x)
    )
    test_x = test_x.clip(x.min(axis=0), x.max(axis=0))  # for free, where f3hw pays for clamps
    zero, scale = (0, 1) if has_classes else (y.mean(), y.std())
    is_held = np.random.default_rng(0).permutation(len(x)) % 5 == 0

    def validation_error(network):
        predicted = np.asarray(network.predict_on_batch(x[is_held]))
        if has_classes:
            return float(np.mean(predicted.argmax(axis=1) != y[is_held].argmax(axis=1)))
        return float(np.sqrt(np.mean((zero + scale * predicted - y[is_held]) ** 2)))

    rows = x[~is_held], (y[~is_held] - zero) / scale
    snapshots = [
        one for hidden in hiddens for one in _train(*rows, has_classes, hidden, steps, prices, validation_error)
    ]
    best = min(error for _, error, _, _ in snapshots)
    good = [snapshot for snapshot in snapshots if snapshot[1] <= tolerance(best)]
    _, _, weights, network = min(good, key=lambda snapshot: snapshot[0])
    network.set_weights(weights)
    trace_minmax(network, x)
    logic = trace(*trace_model(network, inputs_kif=INPUT_KIF))
    seconds = process_time() - began
    return Point(zero + scale * logic.predict(test_x), _cells(logic), seconds)
