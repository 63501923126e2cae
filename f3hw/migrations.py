"""From a stored file of any earlier format version to the present one."""

from typing import Any

Body = dict[str, Any]


def _from_version_1(body: Body) -> None:
    """Its classes came out as their indices, and its folds were found by a hash of the rows as well as by number."""
    if layers := body.get("layers"):
        layers["input_shifts"] = layers.pop("lifts")
    with_classes = body.get("signature", body)
    with_classes["class_codes"] = list(range(len(with_classes.get("classes", ()))))
    for fold in (body.get("training") or {}).get("folds", ()):
        del fold["keys"]


_STEPS = (_from_version_1,)
VERSION = len(_STEPS) + 1


def migrate(body: Body, version: int) -> Body:
    for step in _STEPS[int(version) - 1 :]:
        step(body)
    return body
