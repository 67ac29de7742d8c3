"""Read a mesh and normalise it."""

from pathlib import Path

from partwhole import store
from partwhole.errors import naming
from partwhole.shapes.normalize import normalize
from partwhole.shapes.read import read_shape


def run(mesh: str, output: Path) -> None:
    shape = read_shape(mesh)
    with naming(mesh):
        model, to_file = normalize(shape)
    store.write(output, {"vertices": model.vertices, "faces": model.faces, "to_file": to_file})
