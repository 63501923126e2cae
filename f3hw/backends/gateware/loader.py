"""The AXI4-Lite port through which a folded core takes new weights."""

from collections.abc import Sequence
from typing import Any

from amaranth.hdl import Cat, Module, Mux, ResetSignal, Signal, Value
from amaranth.lib.memory import Memory

from f3hw.backends.folding import Folding

_OKAY = 0b00
_SLVERR = 0b10
_BYTE_BITS = 2  # the low bits of an address, which pick a byte within a word


def address_bits(folding: Folding) -> int:
    store_bits = len(folding.stores(folding.network)).bit_length()
    return _BYTE_BITS + folding.index_bits + store_bits


def add_loader(m: Module, port: Any, folding: Folding, memories: Sequence[Memory], bank: Signal, busy: Value) -> None:
    """Writes go to the idle bank. Writing the key to address 0 swaps the banks, and waits until no sample is inside."""
    taking, answering = _add_writes(m, port, folding, memories, bank, busy)
    reading = _add_reads(m, port)
    running = ~ResetSignal(allow_reset_less=True)
    m.d.comb += [
        port.s_axil_awready.eq(taking),
        port.s_axil_wready.eq(taking),
        port.s_axil_bvalid.eq(answering & running),
        port.s_axil_arready.eq(~reading),
        port.s_axil_rvalid.eq(reading & running),
        port.s_axil_rdata.eq(folding.key),
    ]


def _add_writes(
    m: Module, port: Any, folding: Folding, memories: Sequence[Memory], bank: Signal, busy: Value
) -> tuple[Value, Value]:
    """Returns whether a write is being taken, and whether its response is waiting."""
    word = port.s_axil_awaddr[_BYTE_BITS:]
    index = word[: folding.index_bits]
    store = word[folding.index_bits :]
    data = port.s_axil_wdata
    is_whole = port.s_axil_wstrb.all()
    taking = Signal(name="_taking")
    swapping = Signal(name="_swaps")
    answering = Signal(name="_answering")
    # Ready comes from a register, a clock after both channels are valid, so no path runs through the port.
    m.d.sync += taking.eq(port.s_axil_awvalid & port.s_axil_wvalid & ~taking & ~swapping & ~answering)

    hits = [is_whole & (store == number) & (index < memory.depth // 2) for number, memory in enumerate(memories, 1)]
    for memory, hit in zip(memories, hits, strict=True):
        write = memory.write_port()
        m.d.comb += [write.addr.eq(Cat(~bank, index)), write.data.eq(data), write.en.eq(taking & hit)]

    is_key = is_whole & (word == 0) & (data == folding.key)
    with m.If(taking):
        m.d.sync += [swapping.eq(is_key), answering.eq(~is_key)]
        m.d.sync += port.s_axil_bresp.eq(Mux(Cat(hits, is_key).any(), _OKAY, _SLVERR))
    with m.Elif(swapping & ~busy):
        m.d.sync += [bank.eq(~bank), swapping.eq(0), answering.eq(1)]
    with m.Elif(port.s_axil_bready):
        m.d.sync += answering.eq(0)
    return taking, answering


def _add_reads(m: Module, port: Any) -> Value:
    """Only the key can be read. Returns whether a response is waiting."""
    reading = Signal(name="_reading")
    with m.If(~reading):
        m.d.sync += reading.eq(port.s_axil_arvalid)
        m.d.sync += port.s_axil_rresp.eq(Mux(port.s_axil_araddr[_BYTE_BITS:] == 0, _OKAY, _SLVERR))
    with m.Elif(port.s_axil_rready):
        m.d.sync += reading.eq(0)
    return reading
