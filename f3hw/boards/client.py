"""Running a model on the board that holds it."""

import os
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from f3hw.arrays import Floats, Ints
from f3hw.backends import packing, serial_frames
from f3hw.backends.core import place, slot_width
from f3hw.circuit.formats import decode
from f3hw.documents import obtain
from f3hw.errors import ToolError

_BURST_BYTES = 3000  # the answers to one burst fit a serial driver's buffer


class BoardClient:
    """`port` is a device such as /dev/ttyUSB1 or COM4, or an open port. `fixed` is the build's fixed.json."""

    def __init__(self, fixed: Any, port: Any) -> None:
        from serial import Serial

        self.fixed = obtain(fixed, "f3hw-fixed")
        is_name = isinstance(port, str | os.PathLike)
        self._port = Serial(os.fspath(port), serial_frames.BAUD, timeout=2, exclusive=True) if is_name else port
        try:
            greeting = self._exchange(bytes([serial_frames.HELLO]), serial_frames.GREETING.size)
            fingerprint, self._pace = serial_frames.GREETING.unpack(greeting)
            if fingerprint != self.fixed.fingerprint:
                raise ToolError("the board holds another model. Load the bitstream that was built with this one")
        except ToolError:
            self.close()
            raise

    def _exchange(self, request: bytes, size: int) -> bytes:
        self._port.reset_input_buffer()
        self._port.write(request)
        if len(answer := self._port.read(size)) < size:
            raise ToolError(
                f"the board sent {len(answer)} of {size} bytes. Is the bitstream loaded, and the port right?"
            )
        return answer

    def run(self, codes: ArrayLike) -> Ints:
        """As `FixedModel.run`, computed by the board."""
        inputs, outputs = (place(fields, "axis") for fields in (self.fixed.inputs, self.fixed.outputs))
        sent, received = (sum(slot_width(field, "axis") for field in side) // 8 for side in (inputs, outputs))
        records, results = packing.pack(np.asarray(codes), inputs, "axis", -(-sent // 4) * 4)[:, :sent], []
        for start in range(0, len(records), burst := max(_BURST_BYTES // self._pace, 1)):
            requests = serial_frames.requests(records[start : start + burst], self._pace)
            answers = np.frombuffer(self._exchange(requests.tobytes(), received * len(requests)), np.uint8)
            results += [
                packing.unpack(word, outputs, "axis") for word in packing.as_integers(answers.reshape(-1, received))
            ]
        return np.array(results, dtype=np.int64).reshape(-1, len(outputs))

    def predict(self, x: ArrayLike) -> Floats:
        """As `FixedModel.predict`, computed by the board."""
        return decode(self.fixed.outputs, self.run(self.fixed.encode(x)))

    def close(self) -> None:
        self._port.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
