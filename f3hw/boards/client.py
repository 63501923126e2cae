"""Running a model on the board that holds it."""

import os
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from f3hw.arrays import Floats, Ints
from f3hw.backends import packing, serial_frames
from f3hw.backends.core import bus_width, place
from f3hw.circuit.formats import decode
from f3hw.documents import obtain
from f3hw.errors import ToolError

_BURST_BYTES = 3000  # the answers to one burst fit a serial driver's buffer
_TIMEOUT_SECONDS = 2  # long for a burst, and short enough to report a silent board soon


class BoardClient:
    """`port` is a device such as /dev/ttyUSB1 or COM4, or an open port. `fixed` is the build's fixed.json."""

    def __init__(self, fixed: Any, port: Any) -> None:
        from serial import Serial

        self.fixed = obtain(fixed, "f3hw-fixed")
        if isinstance(port, str | os.PathLike):
            port = Serial(os.fspath(port), serial_frames.BAUD, timeout=_TIMEOUT_SECONDS, exclusive=True)
        self._port = port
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
        answer = self._port.read(size)
        if len(answer) < size:
            advice = "Is the bitstream loaded, and the port right?"
            raise ToolError(f"the board sent {len(answer)} of {size} bytes. {advice}")
        return answer

    def run(self, codes: ArrayLike) -> Ints:
        """As `FixedModel.run`, computed by the board."""
        inputs = place(self.fixed.inputs, "axis")
        outputs = place(self.fixed.outputs, "axis")
        input_bits = bus_width(inputs, "axis")
        answer_bytes = bus_width(outputs, "axis") // 8
        records = packing.pack(np.asarray(codes), inputs, "axis", packing.padded_bytes(input_bits))
        rows = records[:, : input_bits // 8]
        burst_rows = max(_BURST_BYTES // self._pace, 1)
        results = []
        for start in range(0, len(rows), burst_rows):
            requests = serial_frames.requests(rows[start : start + burst_rows], self._pace)
            received = self._exchange(requests.tobytes(), answer_bytes * len(requests))
            answers = np.frombuffer(received, np.uint8).reshape(-1, answer_bytes)
            results += [packing.unpack(word, outputs, "axis") for word in packing.as_integers(answers)]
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
