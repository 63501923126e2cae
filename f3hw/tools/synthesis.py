"""Synthesis, placement and routing of a core, between registers."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from f3hw import progress
from f3hw.errors import DoesNotFitError
from f3hw.targets.devices import DEVICES, ECP5, Device
from f3hw.tools.running import failure, run_yosys, run_yowasp, scratch_folder

HARNESS = "f3hw_harness"


@dataclass(frozen=True)
class Synthesis:
    device: str
    cells: int
    cells_available: int
    registers: int
    dsps: int
    rams: int
    mhz: float | None  # None if no path runs from a register to a register
    target_mhz: float
    notes: tuple[str, ...] = ()


def harness(top: str, inputs: Mapping[str, int], outputs: Mapping[str, int]) -> str:
    """Registers on every port, since timing counts only the paths from one register to another."""
    ports = [f"input [{width - 1}:0] {name}" for name, width in inputs.items()]
    ports += [f"output reg [{width - 1}:0] {name}" for name, width in outputs.items()]
    lines = [f"module {HARNESS}(input clk, {', '.join(ports)});"]
    for name, width in inputs.items():
        lines += [f"reg [{width - 1}:0] {name}_core;", f"always @(posedge clk) {name}_core <= {name};"]
    for name, width in outputs.items():
        lines += [f"wire [{width - 1}:0] {name}_core;", f"always @(posedge clk) {name} <= {name}_core;"]
    connections = ", ".join(f".{name}({name}_core)" for name in (*inputs, *outputs))
    return "\n".join([*lines, f"{top} core(.clk(clk), {connections});", "endmodule", ""])


def synthesize(
    sources: Sequence[bytes], top: str, device: Device, folder: Path, then: str = ""
) -> tuple[list[int], list[str]]:
    """Write netlist.json. Returns its registers, DSPs and RAMs, and notes. `then` is more yosys script."""
    for number, source in enumerate(sources):
        (folder / f"source{number}.v").write_bytes(source)
    reading, notes = "".join(f"read_verilog source{number}.v\n" for number in range(len(sources))), []
    while True:
        dsp = ("" if device.dsps else "-nodsp") if device.family is ECP5 else ("-dsp" if device.dsps else "")
        flags = f"{dsp} {'' if device.rams else '-nobram'} -top {top}"
        with progress.task("Synthesizing with yosys"):
            run_yosys(f"{reading}synth_{device.family.name} {flags}\n{then}\nwrite_json netlist.json\n", folder)
        modules = json.loads((folder / "netlist.json").read_bytes())["modules"].values()
        types = Counter(cell["type"] for module in modules for cell in module["cells"].values())
        counts = [
            sum(n for kind, n in types.items() if kind.startswith(start)) for start in device.family.netlist_types
        ]
        _, dsps, rams = counts
        # Yosys uses as many blocks as it likes, however few there are.
        if dsps > device.dsps > 0:
            notes.append(f"{dsps} DSPs are more than {device.name} has, so none was used; export for this device")
            device = replace(device, dsps=0)
        elif rams > device.rams > 0:
            notes.append(f"{rams} RAMs are more than {device.name} has, so none was used; export for this device")
            device = replace(device, rams=0)
        else:
            return counts, notes


def place_and_route(device: Device, folder: Path, flags: Sequence[str]) -> tuple[int, float | None]:
    """Run nextpnr on netlist.json. Returns the logic cells and the frequency."""
    tool, logic = f"nextpnr-{device.family.name}", device.family.cell_types[0]
    arguments = f"{device.flags} --json netlist.json --freq {device.clock} --seed 1 --timing-allow-fail"
    with progress.task("Placing and routing with nextpnr"):
        done = run_yowasp(tool, [*arguments.split(), "--report", "report.json", *flags], folder, check=False)
    if done.returncode:
        usage = re.search(rf"{logic}: *(\d+)/ *(\d+)", done.stdout)
        if usage and int(usage[1]) > 0.9 * int(usage[2]):
            raise _too_large(device, int(usage[1]), int(usage[2]))
        raise failure(tool, done)
    report = json.loads((folder / "report.json").read_bytes())
    frequencies = [round(clock["achieved"], 1) for clock in report["fmax"].values()]
    return report["utilization"][logic]["used"], min(frequencies, default=None)


def _too_large(device: Device, needed: int, available: int) -> DoesNotFitError:
    larger = [other.name for other in sorted(DEVICES.values(), key=lambda d: d.cells) if other.cells > 1.1 * needed]
    excess = f"{needed - available:,} too many" if needed > available else "too full to place"
    return DoesNotFitError(
        f"the core needs {needed:,} cells and {device.name} has {available:,}: {excess} "
        f"({needed / available:.0%}). Try an error budget (--max-rmse), fewer --bits, a smaller model, "
        f"--arch folded for a network{f', or --device {larger[0]}' if larger else ''}"
    )


def measure(
    sources: Sequence[bytes], top: str, inputs: Mapping[str, int], outputs: Mapping[str, int], device: Device
) -> Synthesis:
    """The core out of context: its ports take no pins. The counts include the harness's registers."""
    on_ecp5 = device.family is ECP5
    with scratch_folder() as folder:
        # nextpnr-ice40 has no --out-of-context, so the ports other than the clock become plain wires.
        unport = "" if on_ecp5 else f"delete -port {HARNESS}/x:* {HARNESS}/w:clk %d"
        everything = [*sources, harness(top, inputs, outputs).encode()]
        (registers, dsps, rams), notes = synthesize(everything, HARNESS, device, folder, unport)
        cells, mhz = place_and_route(device, folder, ["--out-of-context"] if on_ecp5 else [])
    if mhz is not None and mhz < device.clock:
        notes.append(f"the core runs at {mhz:g} MHz, short of the {device.clock:g} MHz aimed at")
    return Synthesis(device.name, cells, device.cells, registers, dsps, rams, mhz, device.clock, tuple(notes))
