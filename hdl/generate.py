"""Write the ready-made cores in this folder: `make hdl`."""

from pathlib import Path

import f3hw
from f3hw.backends.verilog import core_verilog

NAMES = [f"{kind}-{norm}" for norm in ("algebraic", "lukasiewicz", "trigonometric") for kind in ("jk", "d")]
CORE_FILE = """\
CAPI=2:
name: ::f3hw:{version}
description: 8-bit fuzzy flip-flops and neurons

filesets:
  rtl:
    file_type: verilogSource
    files:
{files}
targets:
  default:
    filesets: [rtl]
"""


def files():
    sources = {}
    for name in NAMES:
        for form in ("flipflop", "neuron"):
            fixed = f3hw.quantize_flipflop(name, 8, form)
            sources[f"{fixed.name}.v"] = core_verilog(f3hw.component(fixed, interface="bare"), fixed.about)
    listed = "".join(f"      - {name}\n" for name in sources)
    return sources | {"f3hw.core": CORE_FILE.format(version=f3hw.__version__, files=listed)}


if __name__ == "__main__":
    for name, text in files().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
