"""One module per file format, each with `read(data, path) -> Polygons`.

trimesh reads glTF. It reorders or misreads ordinary files of the other formats, so those have readers here.
"""

from dataclasses import dataclass, field

import numpy as np

from partwhole.arrays import Array
from partwhole.errors import InputError


@dataclass(frozen=True)
class Polygons:
    """A file's content, not yet checked."""

    vertices: Array  # (V, 3)
    corners: Array = field(default_factory=lambda: np.empty(0, np.int64))  # 0-based, polygon after polygon
    sizes: Array = field(default_factory=lambda: np.empty(0, np.int64))  # (P,) corners of each polygon
    base: int = 0  # the number that the file gives its first vertex, for messages


def check_count(promised: int, held: int, what: str) -> None:
    """Refuse a file that holds less than its header says, before anything is allocated."""
    if held < promised:
        raise InputError(f"header promises {promised} {what}, file holds {max(held, 0)}")


def count(word: str) -> int:
    """A count in a header."""
    if not (word.isascii() and word.isdigit() and len(word) < 19):
        raise InputError(f"header has {word[:30]!r} where a count belongs")
    return int(word)
