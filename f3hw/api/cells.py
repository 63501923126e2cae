"""Counting a circuit's cells as `synth` would, for --max-cells."""

from f3hw import progress
from f3hw.api.export import named
from f3hw.backends.gateware.components import component
from f3hw.backends.verilog import core_verilog
from f3hw.circuit.fixed import FixedModel
from f3hw.compile.job import CellCounter
from f3hw.options import Hardware, Packaging
from f3hw.targets.devices import target_of
from f3hw.targets.mapping import PRICE_OF_A_DSP, PRICE_OF_A_RAM
from f3hw.tools.synthesis import measure


def cell_counter(packaging: Packaging, hardware: Hardware) -> CellCounter:
    """Of the `bare` core. It gets its final name, since even that sways the tools."""

    def count(fixed: FixedModel) -> float:
        with progress.task("Counting the cells"):
            design = component(named(fixed, packaging), interface="bare", **vars(hardware))
            core = design.core
            sources = [core_verilog(design, fixed.about).encode()]
            device = target_of(core.hardware)
            used = measure(sources, core.top, core.input_ports, core.output_ports, device, is_placed=False)
        return used.cells + PRICE_OF_A_DSP * used.dsps + PRICE_OF_A_RAM * used.rams

    return count
