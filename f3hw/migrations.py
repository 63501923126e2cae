"""From a stored file of any earlier format version to the present one."""

from typing import Any

Body = dict[str, Any]


def _from_version_1(body: Body) -> None:
    layers = body.get("layers")
    if isinstance(layers, dict):
        layers["input_shifts"] = layers.pop("lifts", None)


_STEPS = (_from_version_1,)
VERSION = len(_STEPS) + 1


def migrate(body: Body, version: int) -> Body:
    """The body is not checked yet, so each step leaves what is damaged for the schema to name."""
    for step in _STEPS[int(version) - 1 :]:
        step(body)
    return body
