"""Regenerate the table and the pictures of docs/flipflops.md."""

from concurrent.futures import ProcessPoolExecutor
from tempfile import TemporaryDirectory

from common import DOCS, heading, into_page, row, run

import f3hw
from f3hw.circuit.logic import has_flipflop_logic
from f3hw.fuzzy.flipflops import KINDS
from f3hw.fuzzy.norms import FAMILIES
from f3hw.report.figures import encoded, figure
from f3hw.report.flipflop_plots import draw_surface

P = {"hamacher": 0, "yager": 2, "dombi": 2, "frank": 10, "schweizer-sklar": 2, "dubois-prade": 0.5}


def measure(case):
    kind, norm, bits, form = case
    has_default_q = norm in ("algebraic", "lukasiewicz", "trigonometric")
    q = None if form != "neuron" or has_default_q else 0.25
    fixed = f3hw.quantize_flipflop(f"{kind}-{norm}", bits, form, p=P.get(norm), q=q)
    with TemporaryDirectory() as folder:
        f3hw.export(fixed, folder, interface="bare")
        placed = f3hw.synth(folder)
    blocks = f" + {placed.dsps} DSP" * bool(placed.dsps) + f" + {placed.rams} RAM" * bool(placed.rams)
    speed = f"{placed.mhz:.0f}" if placed.mhz else "–"
    return f"{placed.cells:,}{blocks} / {speed} / {max(fixed.score.max_error) * (2**bits - 1):.1f}"


def table():
    rows = [(norm, bits) for norm in FAMILIES for bits in ((4, 8, 12, 16) if has_flipflop_logic(norm) else (4,))]
    rows.remove(("trigonometric", 16))  # its flip-flops take many minutes to route
    rows += [(norm, 6) for norm in ("hamacher", "dombi")]
    parts = [("jk", "gate"), ("jk", "flipflop"), ("d", "flipflop"), ("jk", "neuron")]
    with ProcessPoolExecutor() as pool, into_page("flipflops.md", "table"):
        heading(
            "Each cell is: cells / MHz / worst error in steps.", "norm", "bits", "T and S", "J-K", "D", "J-K neuron"
        )
        results = pool.map(measure, [(kind, *case, form) for case in rows for kind, form in parts])
        for norm, bits in rows:
            row(f"{norm}, p = {P[norm]}" if norm in P else norm, bits, *(next(results) for _ in parts))


def pictures():
    with into_page("flipflops.md", "pictures"):
        for norm in FAMILIES:
            with figure(1, len(KINDS), (3.1, 2.5), subplot_kw={"projection": "3d"}) as (whole, plots):
                for kind, axes in zip(KINDS, plots, strict=True):
                    draw_surface(axes, f3hw.flipflop(f"{kind}-{norm}", P.get(norm)))
                (DOCS / "images" / f"{norm}.png").write_bytes(encoded(whole, dpi=72))
            print(f"\n![The four {norm} flip-flops](images/{norm}.png)")
    (overview := DOCS / "images" / "jk-trigonometric.png").unlink(missing_ok=True)
    f3hw.plot_flipflop("jk-trigonometric", overview)


if __name__ == "__main__":
    run(pictures, table)
