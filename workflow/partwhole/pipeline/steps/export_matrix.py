"""Write each run of a method as a `.res` file."""

from pathlib import Path

from partwhole.evaluation.track import write_matrix
from partwhole.io import store


def run(matrix: Path, output: Path) -> None:
    for name, distances in store.read(matrix, ["distances"]).items():
        write_matrix(output / f"{name.removeprefix('distances/')}.res", distances)
