import os
import threading
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from amaranth_boards.icebreaker import ICEBreakerPlatform
from amaranth_boards.ulx3s import ULX3S_85F_Platform

import f3hw
from f3hw.boards.simulated import SimulatedPort
from f3hw.circuit.stimulus import random_codes
from f3hw.errors import ToolError, VerificationError
from f3hw.targets.boards import BOARDS
from f3hw.targets.devices import DEVICES
from f3hw.tools.synthesis import synthesize
from f3hw.verification import netlists


@pytest.mark.parametrize(("name", "platform"), [("icebreaker", ICEBreakerPlatform), ("ulx3s", ULX3S_85F_Platform)])
def test_the_pins_are_those_of_amaranth_boards(name, platform):
    clock, uart = platform().lookup(platform.default_clk), platform().lookup("uart")
    pins = {"clk": clock.ios[0].names[0]} | {signal.name: signal.ios[0].names[0] for signal in uart.ios}
    assert BOARDS[name].pins.items() <= pins.items() and BOARDS[name].mhz * 1e6 == clock.clock.frequency


def test_an_icebreaker_bitstream_comes_from_a_simulated_netlist(fixed, cli):
    f3hw.save(fixed, "fixed.json")
    summary = cli(
        "build", "fixed.json", "-o", "out", "--board", "icebreaker", "--no-verify", "--reload", "--vectors", 500
    )
    assert "Netlist   1," in summary and "simulated UART" in summary
    assert b"\x7e\xaa\x99\x7e" in Path("out/ripple_board.bin").read_bytes()[:64]
    cli("export", "fixed.json", "-o", "out")
    assert not list(Path("out").glob("*board*"))


def test_no_ice40_bitstream_is_written_from_a_failing_netlist(fixed, tmp_path, monkeypatch):
    f3hw.export(fixed, tmp_path, device="ice40-up5k")
    sound = netlists.written_in
    monkeypatch.setattr(netlists, "written_in", lambda *at: [sound(*at)[0], sound(*at)[1].replace(b"h6996", b"h6997")])
    with pytest.raises(VerificationError, match="netlist"):
        f3hw.synth(tmp_path, "icebreaker")
    assert not list(tmp_path.glob("*.bin"))


@pytest.fixture(scope="module")
def ulx3s(fixed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ulx3s")
    core = f3hw.export(fixed, folder, device="ecp5-25k")
    assert b"LFE5U-25F" in (folder / f3hw.synth(folder, "ulx3s").file).read_bytes()[:100]
    sources = [(folder / name).read_bytes() for name in ("ripple.v", "ripple_board.v")]
    return SimulatedPort("ripple_board", sources, core, 25, tmp_path_factory.mktemp("simulation"))


def test_the_client_talks_to_the_simulated_pins_through_a_terminal(ulx3s, fixed, model, table, cli):
    board_side, host_side = os.openpty()

    def relay():
        with suppress(OSError):
            waiting = b""
            while waiting := waiting + os.read(board_side, 1 << 16):
                if waiting[-1] >= 0x80:
                    ulx3s.write(waiting)
                    waiting = b""
                    os.write(board_side, ulx3s.read(1 << 16))

    threading.Thread(target=relay, daemon=True).start()
    f3hw.save(fixed, "fixed.json")
    assert cli("predict", "fixed.json", table, "--serial", os.ttyname(host_side)) == cli("predict", "fixed.json", table)
    os.close(host_side)
    with pytest.raises(ToolError, match="another model"):
        f3hw.BoardClient(f3hw.quantize(model, table, bits=6), ulx3s)


@pytest.mark.parametrize("drift", [0.975, 1.025])
def test_the_uart_bears_a_host_whose_clock_is_off(ulx3s, fixed, drift, monkeypatch):
    monkeypatch.setattr(ulx3s, "clocks_per_bit", 25 * drift)
    codes = random_codes(fixed.circuit.inputs, 900, np.random.default_rng(0))
    assert np.array_equal(f3hw.BoardClient(fixed, ulx3s).run(codes), fixed.run(codes))


def test_two_different_cores_synthesize_in_one_design(fixed, tmp_path):
    cores = [f3hw.export(fixed, tmp_path / name, name=name, arch=name) for name in ("parallel", "folded")]
    buses = ".s_axis_tdata(x), .m_axis_tdata(y[{0} +: 8]), .s_axis_tvalid(go), .m_axis_tready(go), .rst(rst)"
    both = "".join(f"{core.top} core{n}(.clk(clk), {buses.format(8 * n)});" for n, core in enumerate(cores))
    top = f"module both(input clk, rst, go, input [15:0] x, output [15:0] y); {both} endmodule".encode()
    sources = [(tmp_path / core.top / core.sources[0]).read_bytes() for core in cores]
    alone = synthesize(sources[1:], "folded", DEVICES["ecp5-25k"], tmp_path)[0][0]
    assert synthesize([*sources, top], "both", DEVICES["ecp5-25k"], tmp_path)[0][0] > alone
