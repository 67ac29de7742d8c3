"""One module per file format, each with `read(data, path) -> Polygons`.

OFF, OBJ, PLY, STL, PCD and XYZ have readers of our own, since trimesh and Open3D reorder or misread ordinary
files of those kinds. Libraries read the rest.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from partwhole.arrays import Array
from partwhole.errors import InputError

MAX_FILE_BYTES = 4 << 30
MAX_TRIANGLES = 50_000_000
MAX_POINTS = 200_000_000
MAX_COORDINATE = 1e60  # its fifth power still fits a float64


@dataclass(frozen=True)
class Polygons:
    """A file's content, not yet checked."""

    vertices: Array  # (V, 3)
    corners: Array = field(default_factory=lambda: np.empty(0, np.int64))  # 0-based, polygon after polygon
    sizes: Array = field(default_factory=lambda: np.empty(0, np.int64))  # (P,) corners of each polygon
    base: int = 0  # the number that the file gives its first vertex, for messages
    unit: float | None = None  # in metres, if the file declares one
    grid: tuple[int, int] | None = None  # the rows and columns of an organised cloud
    viewpoint: Array | None = None  # (3,) where the sensor was


def check_count(promised: int, held: int, what: str) -> None:
    """Refuse a file that holds less than its header says, before anything is allocated."""
    if held < promised:
        raise InputError(f"header promises {promised} {what}, file holds {max(held, 0)}")


def check_triangles(triangles: int) -> None:
    if triangles > MAX_TRIANGLES:
        raise InputError(f"has {triangles:,} triangles; the limit is {MAX_TRIANGLES:,}")


def check_points(points: int) -> None:
    if points > MAX_POINTS:
        raise InputError(f"has {points:,} points; the limit is {MAX_POINTS:,}")


@contextmanager
def refusing(kind: str) -> Iterator[None]:
    """Make a clear error of whatever a library raises for a bad file; they have no one type for that."""
    try:
        yield
    except InputError:
        raise
    except ImportError:
        raise InputError(
            f'{kind} needs the extra `formats`: in the project\'s folder, pip install ".[formats]"'
        ) from None
    except FileNotFoundError as error:
        raise InputError(f"needs the file {error.filename or error} beside it") from None
    except Exception as error:
        raise InputError(f"damaged, or not {kind} ({error!r:.100})") from None


def count(word: str) -> int:
    """A count in a header."""
    if not (word.isascii() and word.isdigit() and len(word) < 19):
        raise InputError(f"header has {word[:30]!r} where a count belongs")
    return int(word)
