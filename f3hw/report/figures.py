"""One look for all plots, and their bytes."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter

COLOURS = ("#1f6feb", "#d9480f", "#2b8a3e", "#862e9c", "#e67700", "#0b7285", "#c2255c", "#495057")
DEGREE_LIMITS = (-0.03, 1.03)  # of an axis for degrees of truth, so that lines at 0 and 1 show whole
_STYLE: Any = {
    "axes.prop_cycle": f"cycler(color={COLOURS})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": 10,
    "grid.color": "#e9ecef",
    "font.size": 9,
    "legend.frameon": False,
    "text.parse_math": False,  # a column may be called $x$
    "svg.hashsalt": "f3hw",  # the same plot gives the same bytes
}
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}  # likewise
_MINOR_LABEL_DECADES = (1, 0.4)  # on a shorter axis some minor ticks get labels, and then all


@contextmanager
def figure(rows: int = 1, columns: int = 1, size: tuple[float, float] = (4.6, 3.2), **options: Any) -> Iterator[Any]:
    """Yields the figure and its axes, flattened. `size` is that of one plot. Encode it within the block."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        width, height = size
        fig = Figure(figsize=(width * columns, height * rows), layout="constrained")
        yield fig, fig.subplots(rows, columns, squeeze=False, **options).ravel()


def logarithmic(axes: Any, which: str) -> None:
    """Log scales whose labels need no mathtext."""
    for name in which:
        getattr(axes, f"set_{name}scale")("log")
        axis = getattr(axes, f"{name}axis")
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(_SparseMinor(minor_thresholds=_MINOR_LABEL_DECADES))


class _SparseMinor(LogFormatter):
    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:g}" if super().__call__(x, pos) else ""


def encoded(fig: Figure, kind: str = "png", dpi: int = 130) -> bytes:
    image = io.BytesIO()
    fig.savefig(image, format=kind, dpi=dpi, metadata=_NO_DATE.get(kind))
    return image.getvalue()
