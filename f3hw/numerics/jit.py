"""How f3hw compiles with numba: jitable functions that kernels call, and cached kernels that Python calls."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.extending import overload, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they need no reference counts. Full fastmath would assume away the NaN of a
# diverged clone.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": {"contract", "reassoc", "nsz", "arcp"}}


def jitable(function: Function) -> Function:
    """Make a function callable from kernels."""
    return register_jitable(**_OPTIONS)(function)


def method(generic: Callable[..., Any], owner: type) -> Callable[[Function], Function]:
    """Make a function the body of `generic` whenever its first argument is the named tuple `owner`."""

    def register(function: Function) -> Function:
        def select(*arguments: Any) -> Any:
            return function if getattr(arguments[0], "instance_class", None) is owner else None

        select.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
        overload(generic, jit_options=_OPTIONS)(select)
        return function

    return register


@cache
def _digest_of_sources() -> str:
    """A hash of every file that may hold a kernel's code."""
    sources = (path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
    return hashlib.sha256(b"".join(text for text in sources if b"numerics.jit import" in text)).hexdigest()


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a jitable function into an entry point that is cached on disk and releases the GIL."""
    digest = _digest_of_sources()

    def entry(*arguments: Any) -> Any:
        # numba watches only this file, but it keys its cache on what a closure captures.
        digest  # noqa: B018
        return function(*arguments)

    entry.__qualname__ = f"{function.__module__}.{function.__name__}"
    return numba.njit(cache=True, nogil=True, **_OPTIONS)(entry)
