"""Self-contained HTML pages."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass

from f3hw.templates import render


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    images: Sequence[bytes] = ()  # PNG
    table: Sequence[Sequence[object]] = ()  # its first row is the header


def _base64(image: bytes) -> str:
    return b64encode(image).decode()


def page(title: str, facts: Sequence[tuple[str, str]], sections: Sequence[Section]) -> str:
    return render("page.html", title=title, facts=facts, sections=sections, base64=_base64)
