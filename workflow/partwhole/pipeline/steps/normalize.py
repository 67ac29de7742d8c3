"""Read a mesh and normalise it."""

from pathlib import Path

from partwhole.io import store
from partwhole.io.models import read_normalized


def run(mesh: str, output: Path) -> None:
    model, to_file = read_normalized(mesh)
    store.write(output, {"vertices": model.vertices, "faces": model.faces, "to_file": to_file})
