"""Fitting a retrained network to a core that exists already."""

from dataclasses import replace

from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.layers import IntegerNetwork
from f3hw.compile.acceptance import scored
from f3hw.compile.uniform.networks import integer_network
from f3hw.data.dataset import Dataset, Signature
from f3hw.errors import InputError
from f3hw.models.model import Model
from f3hw.models.networks.network import Network

_OVERSHOOT = 0.02  # of a port's range: a new table may reach a little past the old one


def _misfit(reason: str) -> InputError:
    return InputError(f"the model does not fit the core: {reason}")


def _layers(fixed: FixedModel) -> IntegerNetwork:
    if fixed.layers is None:
        raise _misfit("it is not a network that was quantized with --bits. Pass the float model and its table")
    return fixed.layers


def _require_same_columns(core: Signature, new: Signature) -> None:
    ours, theirs = ([*(v.name for v in (*own.inputs, *own.outputs)), *own.classes] for own in (core, new))
    if ours != theirs:
        raise _misfit(f"its columns and classes are {', '.join(theirs)}, and the core's are {', '.join(ours)}")


def quantize_like(core: FixedModel, model: Model, data: Dataset) -> FixedModel:
    """At the core's word length, for the core's ports."""
    _require_same_columns(core.signature, model.signature)
    for port, variable in zip(
        (*core.inputs, *core.outputs), (*model.signature.inputs, *model.signature.outputs), strict=True
    ):
        (low, high), slack = port.range, _OVERSHOOT * port.scale * port.codes.size
        if variable.low < low - slack or variable.high > high + slack:
            raise _misfit(
                f"{port.name!r} runs from {variable.low:g} to {variable.high:g}, and its port from {low:g} to "
                f"{high:g}. Build the core with a wider --port"
            )
    bits, input_shifts = _layers(core).bits, _layers(core).input_shifts

    def lower(trial: Model, seen: Dataset) -> FixedModel:
        layers = integer_network(
            trial.function_as(Network), seen, core.inputs, core.outputs, bits, "curvature", input_shifts
        )
        circuit, about = layers.lower(core.circuit.inputs), f"{trial.describe()}, {bits} bits"
        return replace(core, about=about, signature=trial.signature, circuit=circuit, layers=layers, notes=())

    return scored(lower(model, model.seen_rows(data)), model, data, [lower(*fold) for fold in model.fold_models(data)])


def loadable_layers(core: FixedModel, new: FixedModel) -> IntegerNetwork:
    _require_same_columns(core.signature, new.signature)
    if (new.inputs, new.outputs, _layers(new).input_shifts) != (core.inputs, core.outputs, _layers(core).input_shifts):
        raise _misfit("its ports have other formats. Pass the float model and its table")
    if _layers(new).shape != _layers(core).shape:
        raise _misfit(
            f"it is {new.about}, and the core is {core.about}. Train with the same --hidden, --neuron, --q and --p"
        )
    return _layers(new)
