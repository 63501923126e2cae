"""The AXI4-Lite port through which a folded core takes new weights."""

from collections.abc import Sequence
from typing import Any

from amaranth.hdl import Cat, Module, Mux, ResetSignal, Signal, Value
from amaranth.lib.memory import Memory

from f3hw.backends.folding import Folding

_OKAY, _SLVERR = 0b00, 0b10


def address_bits(folding: Folding) -> int:
    return 2 + folding.index_bits + len(folding.stores(folding.network)).bit_length()


def add_loader(m: Module, port: Any, folding: Folding, memories: Sequence[Memory], bank: Signal, busy: Value) -> None:
    """Writes go to the idle bank. Writing the key to address 0 swaps the banks, and waits until no sample is inside."""
    running = ~ResetSignal(allow_reset_less=True)
    word, data = port.s_axil_awaddr[2:], port.s_axil_wdata
    index, store = word[: folding.index_bits], word[folding.index_bits :]
    whole, answering, reading = port.s_axil_wstrb.all(), Signal(name="_answering"), Signal(name="_reading")
    # Ready comes from a register, a clock after both channels are valid, so no path runs through the port.
    taking, swaps = Signal(name="_taking"), Signal(name="_swaps")
    m.d.sync += taking.eq(port.s_axil_awvalid & port.s_axil_wvalid & ~taking & ~swaps & ~answering)
    hits = [whole & (store == number) & (index < memory.depth // 2) for number, memory in enumerate(memories, 1)]
    for memory, hit in zip(memories, hits, strict=True):
        write = memory.write_port()
        m.d.comb += [write.addr.eq(Cat(~bank, index)), write.data.eq(data), write.en.eq(taking & hit)]
    unlocks = whole & (word == 0) & (data == folding.key)
    with m.If(taking):
        m.d.sync += [swaps.eq(unlocks), answering.eq(~unlocks)]
        m.d.sync += port.s_axil_bresp.eq(Mux(Cat(hits, unlocks).any(), _OKAY, _SLVERR))
    with m.Elif(swaps & ~busy):
        m.d.sync += [bank.eq(~bank), swaps.eq(0), answering.eq(1)]
    with m.Elif(port.s_axil_bready):
        m.d.sync += answering.eq(0)

    with m.If(~reading):
        m.d.sync += reading.eq(port.s_axil_arvalid)
        m.d.sync += port.s_axil_rresp.eq(Mux(port.s_axil_araddr[2:] == 0, _OKAY, _SLVERR))
    with m.Elif(port.s_axil_rready):
        m.d.sync += reading.eq(0)
    m.d.comb += [
        port.s_axil_awready.eq(taking),
        port.s_axil_wready.eq(taking),
        port.s_axil_bvalid.eq(answering & running),
        port.s_axil_arready.eq(~reading),
        port.s_axil_rvalid.eq(reading & running),
        port.s_axil_rdata.eq(folding.key),
    ]
