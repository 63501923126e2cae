"""Synthesis, placement and routing of a core, between registers."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from f3hw import progress
from f3hw.errors import DoesNotFitError
from f3hw.targets.devices import DEVICES
from f3hw.targets.family import Device
from f3hw.tools.running import failure, run_yosys, run_yowasp, scratch_folder

HARNESS = "f3hw_harness"
_CROWDED = 0.9  # of a device's cells: past this, a failure to place is put down to the size
_HEADROOM = 1.1  # that a device must have to be suggested


class Resources(NamedTuple):
    registers: int
    dsps: int
    rams: int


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


def _count_resources(netlist: Path, device: Device) -> Resources:
    modules = json.loads(netlist.read_bytes())["modules"].values()
    types = [cell["type"] for module in modules for cell in module["cells"].values()]
    prefixes = device.family.synthesizer.cell_prefixes
    return Resources(*(sum(name.startswith(prefix) for name in types) for prefix in prefixes))


def synthesize(
    sources: Sequence[bytes], top: str, device: Device, folder: Path, then: str = ""
) -> tuple[Resources, list[str]]:
    """Write netlist.json. Returns what it uses, and notes. `then` is more yosys script."""
    reading = ""
    for number, source in enumerate(sources):
        (folder / f"source{number}.v").write_bytes(source)
        reading += f"read_verilog source{number}.v\n"
    synthesizer = device.family.synthesizer
    notes: list[str] = []
    while True:
        dsp_flag = synthesizer.with_dsp if device.dsps else synthesizer.without_dsp
        ram_flag = "" if device.rams else synthesizer.without_ram
        command = f"{synthesizer.command} {dsp_flag} {ram_flag} -top {top}"
        with progress.task("Synthesizing with yosys"):
            run_yosys(f"{reading}{command}\n{then}\nwrite_json netlist.json\n", folder)
        used = _count_resources(folder / "netlist.json", device)
        # Yosys uses as many blocks as it likes, however few there are.
        if used.dsps > device.dsps > 0:
            excess = f"{used.dsps} DSPs"
            device = replace(device, dsps=0)
        elif used.rams > device.rams > 0:
            excess = f"{used.rams} RAMs"
            device = replace(device, rams=0)
        else:
            return used, notes
        notes.append(f"{excess} are more than {device.name} has, so none was used; export for this device")


def place_and_route(device: Device, folder: Path, flags: Sequence[str]) -> tuple[int, float | None]:
    """Run nextpnr on netlist.json. Returns the logic cells and the frequency."""
    placer = device.family.placer
    arguments = f"{device.flags} --json netlist.json --freq {device.clock} --seed 1 --timing-allow-fail"
    with progress.task("Placing and routing with nextpnr"):
        done = run_yowasp(placer.tool, [*arguments.split(), "--report", "report.json", *flags], folder, check=False)
    if done.returncode:
        usage = re.search(rf"{placer.logic_cell}: *(\d+)/ *(\d+)", done.stdout)
        if usage and int(usage[1]) > _CROWDED * int(usage[2]):
            raise _too_large(device, int(usage[1]), int(usage[2]))
        raise failure(placer.tool, done)
    report = json.loads((folder / "report.json").read_bytes())
    frequencies = [round(clock["achieved"], 1) for clock in report["fmax"].values()]
    return report["utilization"][placer.logic_cell]["used"], min(frequencies, default=None)


def _too_large(device: Device, needed: int, available: int) -> DoesNotFitError:
    larger = [other for other in DEVICES.values() if other.cells > _HEADROOM * needed]
    other_device = f", or --device {min(larger, key=lambda other: other.cells).name}" if larger else ""
    excess = f"{needed - available:,} too many" if needed > available else "too full to place"
    return DoesNotFitError(
        f"the core needs {needed:,} cells and {device.name} has {available:,}: {excess} "
        f"({needed / available:.0%}). Try an error budget (--max-rmse), fewer --bits, a smaller model, "
        f"--arch folded for a network{other_device}"
    )


def measure(
    sources: Sequence[bytes],
    top: str,
    inputs: Mapping[str, int],
    outputs: Mapping[str, int],
    device: Device,
    is_placed: bool = True,
) -> Synthesis:
    """The core out of context: its ports take no pins. The counts include the harness's registers."""
    placer = device.family.placer
    with scratch_folder() as folder:
        everything = [*sources, harness(top, inputs, outputs).encode()]
        used, notes = synthesize(everything, HARNESS, device, folder, placer.pinless_script.format(top=HARNESS))
        flags = placer.pinless_flags if is_placed else (*placer.pinless_flags, "--pack-only")
        cells, mhz = place_and_route(device, folder, flags)
    if mhz is not None and mhz < device.clock:
        notes.append(f"the core runs at {mhz:g} MHz, short of the {device.clock:g} MHz aimed at")
    return Synthesis(device.name, cells, device.cells, *used, mhz, device.clock, tuple(notes))
