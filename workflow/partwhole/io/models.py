"""Reading a file as a normalised model."""

from pathlib import Path

from partwhole.arrays import Array
from partwhole.errors import InputError
from partwhole.io.convert import ShapeLike, as_shape, naming_source
from partwhole.shapes.normalize import normalize
from partwhole.shapes.shape import Shape


def read_normalized(source: ShapeLike) -> tuple[Shape, Array]:
    """`normalize`, for a file or any other source."""
    mesh = as_shape(source)
    with naming_source(source):
        return normalize(mesh)


def fault(path: Path) -> str | None:
    """Why a file cannot be a model, if it cannot."""
    try:
        read_normalized(path)
    except InputError as error:
        return str(error)
    return None
