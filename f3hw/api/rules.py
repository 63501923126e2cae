"""f3hw rules"""

from pathlib import Path
from typing import Any

from f3hw.documents import MODEL, obtain, save
from f3hw.errors import choose
from f3hw.files import Location, require_output, write_file
from f3hw.models.rules.base import RuleBase
from f3hw.models.rules.sentences import sentences


def show_rules(model: Any, output: Location | None = None) -> list[str]:
    """A rule base's rules as sentences. An `output` of .png, .svg or .pdf gets its sets, and .fis or .json itself."""
    loaded = obtain(model, "f3hw-model")
    base = loaded.function_as(RuleBase)
    if output is not None:
        kind = choose("file type", Path(output).suffix.removeprefix("."), ("png", "svg", "pdf", "fis", "json"))
        require_output(output, MODEL if kind == "json" else None, model)
        if kind in ("fis", "json"):
            save(loaded, output)
        else:
            from f3hw.report.rule_plots import sets_picture

            write_file(output, sets_picture(base, kind))
    return sentences(base)
