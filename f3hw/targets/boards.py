"""The boards that f3hw knows."""

from dataclasses import dataclass, replace

from f3hw.errors import choose, require
from f3hw.options import Hardware, Packaging
from f3hw.targets.devices import target_of


@dataclass(frozen=True)
class Board:
    name: str
    devices: tuple[str, ...]  # the usual one first
    mhz: int
    pins: dict[str, str]
    flags: tuple[str, ...] = ()  # for nextpnr

    def fitted(self, hardware: Hardware) -> Hardware:
        """The user's choices, on this board's device."""
        chosen = replace(hardware, device=hardware.device or self.devices[0])
        must = " or ".join(self.devices)
        require(target_of(chosen).name in self.devices, f"the device of the {self.name} board", must, chosen.device)
        return chosen


BOARDS = {
    board.name: board
    for board in (
        Board("icebreaker", ("ice40-up5k",), 12, {"clk": "35", "rx": "6", "tx": "9"}),
        Board(
            "ulx3s",
            ("ecp5-85k", "ecp5-45k", "ecp5-25k", "ecp5-12k"),
            25,
            {"clk": "G2", "rx": "M1", "tx": "L4"},
            ("--package", "CABGA381"),
        ),
    )
}


def board_named(name: str, interface: str = Packaging.interface) -> Board:
    require(interface == "axis", "the interface of a core on a board", "axis", interface)
    return BOARDS[choose("board", name, BOARDS)]
