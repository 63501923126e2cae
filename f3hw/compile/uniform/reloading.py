"""Fitting a retrained network to a core that exists already."""

from dataclasses import replace

from f3hw.circuit.fixed import FixedModel
from f3hw.circuit.layers import IntegerNetwork
from f3hw.compile.acceptance import scored
from f3hw.compile.domain import Domain
from f3hw.compile.holdout import Holdout
from f3hw.compile.ports import output_formats
from f3hw.compile.uniform.networks import integer_network
from f3hw.data.dataset import Dataset, Signature
from f3hw.errors import InputError
from f3hw.models.model import Model
from f3hw.models.networks.network import Network
from f3hw.options import Precision

_OVERSHOOT = 0.02  # of a port's range: a new table may reach a little past the old one


def _misfit(reason: str) -> InputError:
    return InputError(f"the model does not fit the core: {reason}")


def _layers(fixed: FixedModel) -> IntegerNetwork:
    if fixed.layers is None:
        raise _misfit("it is not a network that was quantized with --bits. Pass the float model and its table")
    return fixed.layers


def _column_names(signature: Signature) -> list[str]:
    return [*(variable.name for variable in signature.inputs + signature.outputs), *signature.classes]


def _require_same_columns(core: Signature, new: Signature) -> None:
    ours, theirs = _column_names(core), _column_names(new)
    if ours != theirs:
        raise _misfit(f"its columns and classes are {', '.join(theirs)}, and the core's are {', '.join(ours)}")


def quantize_like(core: FixedModel, model: Model, data: Dataset) -> FixedModel:
    """At the core's word length, for the core's ports and its codes of classes."""
    _require_same_columns(core.signature, model.signature)
    signature = replace(model.signature, class_codes=core.signature.class_codes)
    variables = signature.inputs if signature.classes else signature.inputs + signature.outputs
    for port, variable in zip(core.inputs + core.outputs, variables, strict=False):
        low, high = port.range
        slack = _OVERSHOOT * port.scale * port.codes.size
        if variable.low < low - slack or variable.high > high + slack:
            raise _misfit(
                f"{port.name!r} runs from {variable.low:g} to {variable.high:g}, and its port from {low:g} to "
                f"{high:g}. Build the core with a wider --port"
            )
    holdout = Holdout.of(model, data)
    old = _layers(core)
    network = model.function_as(Network)
    layers = integer_network(network, holdout.rows, core.inputs, core.outputs, old.bits, "curvature", old.input_shifts)
    if not old.input_limits:  # the core has no clamps
        layers = replace(layers, input_limits=())
    about = f"{model.describe()}, {old.bits} bits"
    # Scored with the model's own codes of classes, and then given the core's.
    outputs = output_formats(model.signature, Precision(), old.bits) if signature.classes else core.outputs
    circuit = layers.lower(core.circuit.inputs, model.signature.class_codes)
    fixed = FixedModel(core.name, about, model.signature, core.inputs, outputs, circuit, layers, core.hardware)
    fixed = scored(fixed, holdout, Domain(holdout.rows, core.inputs))
    circuit = layers.lower(core.circuit.inputs, signature.class_codes)
    return replace(fixed, signature=signature, outputs=core.outputs, circuit=circuit)


def loadable_layers(core: FixedModel, new: FixedModel) -> IntegerNetwork:
    _require_same_columns(core.signature, new.signature)
    if (new.inputs, new.outputs, _layers(new).input_shifts) != (core.inputs, core.outputs, _layers(core).input_shifts):
        raise _misfit("its ports have other formats. Pass the float model and its table")
    if _layers(new).shape != _layers(core).shape:
        raise _misfit(
            f"it is {new.about}, and the core is {core.about}. Train with the same --hidden, --neuron, --q and --p"
        )
    return _layers(new)
