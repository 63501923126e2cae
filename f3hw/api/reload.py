"""f3hw reload"""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from f3hw.api.folders import read_exported
from f3hw.api.sources import rows_for
from f3hw.backends.folding import Folding
from f3hw.circuit.fixed import FixedModel
from f3hw.compile.uniform.reloading import loadable_layers, quantize_like
from f3hw.documents import dumps, obtain
from f3hw.errors import InputError
from f3hw.files import Location, write_files
from f3hw.models.model import Model
from f3hw.options import Reading, split_options


@dataclass(frozen=True)
class Image:
    """`writes` are the byte addresses and 32-bit values to write in order. The core then equals `fixed`."""

    writes: tuple[tuple[int, int], ...] = field(repr=False)
    fixed: FixedModel
    files: tuple[Path, ...]

    def text(self) -> str:
        return "".join(f"{address:08x} {value:08x}\n" for address, value in self.writes)


def reload(directory: Location, model: Any, data: Any = None, output: Location | None = None, **options: Any) -> Image:
    """The register image that loads a retrained model into the core in a folder, which was exported with `reload`.

    A float model is quantized on `data`, for the core's own ports. Its fixed-point model is written beside `output`.
    """
    exported, given = read_exported(directory), obtain(model, "f3hw-model", "f3hw-fixed")
    if not exported.core.address_bits:
        raise InputError(f"the core in {directory} cannot load weights. Export it with --reload")
    if isinstance(given, Model):
        given = quantize_like(exported.fixed, given, rows_for(given, data, *split_options(options, Reading)))
    image = Image(
        tuple(Folding(exported.fixed, exported.core.lanes, True).writes(loadable_layers(exported.fixed, given))),
        given,
        (),
    )
    if output is None:
        return image
    path = Path(output)
    files = {path.name: image.text(), f"{path.stem}.fixed.json": dumps(given)}
    write_files(path.parent, files)
    return replace(image, files=tuple(path.with_name(name) for name in files))
