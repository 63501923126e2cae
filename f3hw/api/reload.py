"""f3hw reload"""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from f3hw.api.folders import read_exported
from f3hw.api.sources import rows_for
from f3hw.backends.folding import Folding
from f3hw.circuit.fixed import FixedModel
from f3hw.compile.uniform.reloading import loadable_layers, quantize_like
from f3hw.documents import FIXED, MODEL, dumps, obtain
from f3hw.errors import InputError
from f3hw.files import Location, is_same_file, require_output, write_files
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
    require_output(output, None, model, data)
    exported = read_exported(directory)
    if not exported.core.address_bits:
        raise InputError(f"the core in {directory} cannot load weights. Export it with --reload")
    fixed = obtain(model, MODEL, FIXED)
    if isinstance(fixed, Model):
        fixed = quantize_like(exported.fixed, fixed, rows_for(fixed, data, *split_options(options, Reading)))
    folding = Folding(exported.fixed, exported.core.lanes, reloadable=True)
    image = Image(tuple(folding.writes(loadable_layers(exported.fixed, fixed))), fixed, ())
    if output is None:
        return image
    path = Path(output)
    beside = path.with_name(f"{path.stem}.fixed.json")
    files = {path.name: image.text()}
    if not is_same_file(beside, model):
        require_output(beside, FIXED)
        files[beside.name] = dumps(fixed)
    write_files(path.parent, files)
    return replace(image, files=(path, beside))
