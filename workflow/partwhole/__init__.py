"""Find the whole 3D model that a partial scan belongs to."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from partwhole.errors import InputError

if TYPE_CHECKING:
    from partwhole.api import evaluate, index, inspect, match, scan, search
    from partwhole.library.query import Library
    from partwhole.library.result import Result
    from partwhole.shapes.shape import Shape

__all__ = [
    "InputError",
    "Library",
    "Result",
    "Shape",
    "evaluate",
    "index",
    "inspect",
    "match",
    "scan",
    "search",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use: every workflow job and `--help` import this package.
    if name in __all__:
        return getattr(
            import_module("partwhole.library.query" if name in ("Library", "Result") else "partwhole.api"),
            name,
        )
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
