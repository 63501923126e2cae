"""Plain Verilog-2005 from a component."""

import re
from collections.abc import Sequence
from typing import Any

from amaranth.back import rtlil
from amaranth.hdl import ClockDomain, Module

from f3hw.backends.core import Core, PortField
from f3hw.names import quoted
from f3hw.tools.running import run_yosys, scratch_folder

_SCRIPT = """\
read_rtlil core.il
hierarchy -top {top}
chtype -map $eq $eqx w:_is_known* %a %ci1
proc -norom
flatten -noscopeinfo
opt_clean -purge
opt -keepdc -purge
memory_collect
opt_clean -purge
setattr -unset src -unset hdlname -unset unused_bits
setattr -mod -unset src -unset top -unset generator
write_verilog core.v
"""
# Yosys writes assignments that extend or truncate on purpose, and registers with initial values. It also
# names a bit after any vector that holds it, so a sum's high bits may read its low ones, which looks like a loop.
_WAIVERS = ("WIDTHEXPAND", "WIDTHTRUNC", "UNUSEDSIGNAL", "PROCASSINIT", "UNOPTFLAT")
_PROTOCOLS = {
    "axis": [
        "AXI4-Stream, one sample a beat. tlast travels with its sample. rst is synchronous and active high.",
        "Fields are padded to bytes: input padding is ignored, and outputs are sign-extended.",
    ],
    "bare": ["A free-running pipeline from x to y."],
    "flipflop": ["q takes its next state at each clock while en is high. rst is synchronous, and makes q 0."],
}
_LOADING = "s_axil is AXI4-Lite. Replay the writes from f3hw reload on it: the last switches weights between samples."
_BUSES = {"axis": ("s_axis_tdata", "m_axis_tdata"), "bare": ("x", "y")}


def to_verilog(component: Any, top: str, ports: Sequence[Any], has_reset: bool) -> str:
    wrapper = Module()
    wrapper.domains.sync = domain = ClockDomain(reset_less=not has_reset)
    wrapper.submodules._ = component
    clocking = [domain.clk, domain.rst] if has_reset else [domain.clk]
    with scratch_folder() as folder:
        text = rtlil.convert(wrapper, name=top, ports=[*clocking, *ports], emit_src=False)
        (folder / "core.il").write_text(text, encoding="utf-8")
        run_yosys(_SCRIPT.format(top=top), folder)
        verilog = (folder / "core.v").read_text(encoding="utf-8")
    verilog = verilog[verilog.index("module ") :]
    # The wrapper that holds the clock would otherwise show in every name.
    verilog = re.sub(r"\\_\.(_\w+) ", r"\1", verilog)
    waivers = "".join(f"/* verilator lint_off {waiver} */\n" for waiver in _WAIVERS)
    return f"/* verilator lint_save */\n{waivers}{verilog}/* verilator lint_restore */\n"


def _describe_field(bus: str | None, field: PortField) -> str:
    """Without a bus, the field is a port."""
    bits = f"{bus or field.name}[{field.lsb + field.width - 1}:{field.lsb}]"
    sign = "signed" if field.signed else "unsigned"
    low, high = field.range
    return f"  {bits}  {quoted(field.name)}: {sign}, {field.zero!r} + {field.scale!r} * code, {low:g} to {high:g}"


def header(core: Core, about: str) -> str:
    input_bus, output_bus = _BUSES.get(core.interface, (None, None))
    lines = [f"Module {core.top}, written by f3hw: {quoted(about)}", "", *_PROTOCOLS[core.interface]]
    if core.address_bits:
        lines.append(_LOADING)
    lines.append(f"Latency: {core.latency} clocks. Interval between samples: {core.interval}.")
    lines += ["", "Inputs", *(_describe_field(input_bus, field) for field in core.inputs)]
    first, *others = (_describe_field(output_bus, field) for field in core.outputs)
    labels = [f"    {code} is {quoted(label)}" for code, label in zip(core.class_codes, core.classes, strict=True)]
    lines += ["", "Outputs", first, *labels, *others]
    return "".join(f"// {line}".rstrip() + "\n" for line in lines) + "\n"


def core_verilog(component: Any, about: str) -> str:
    core = component.core
    ports = [getattr(component, name) for name in sorted(core.input_ports | core.output_ports) if name != "rst"]
    return header(core, about) + to_verilog(component, core.top, ports, has_reset="rst" in core.input_ports)
