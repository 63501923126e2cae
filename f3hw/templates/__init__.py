"""The Jinja templates in f3hw/templates."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from f3hw.names import quoted


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("f3hw"),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["quoted"] = quoted
    return environment


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)
