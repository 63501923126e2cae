"""The sizes past which f3hw refuses at once. docs/formats.md lists them."""

FILE_BYTES = 1 << 30
COLUMNS = 1024
CLASSES = 64
WEIGHTS = 5000
RULES = 5000
WORD_BITS = (2, 24)
PORT_BITS = 32
SIGNAL_BITS = 62  # so that no sum of two signals overflows the interpreter's 64 bits
TABLE_ADDRESS_BITS = 16
NODES = 500_000
