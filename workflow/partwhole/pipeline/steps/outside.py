"""Take in a matrix that was made elsewhere."""

from pathlib import Path

import numpy as np

from partwhole.errors import InputError, naming
from partwhole.evaluation.measures import check_matrix
from partwhole.evaluation.track import read_matrix
from partwhole.io import store

OUTSIDE_RUN = "matrix"


def run(truth: Path, matrix: Path, output: Path) -> None:
    queries, targets = map(len, store.read(truth, ["query_classes", "target_classes"]).values())
    distances = read_matrix(matrix)
    with naming(matrix):
        check_matrix(distances, queries, targets)
        if np.isinf(distances).any():
            raise InputError(
                "the matrix holds infinity, which cannot be scaled for fusion; use a large number"
            )
    record = {f"distances/{OUTSIDE_RUN}": distances, f"seconds/{OUTSIDE_RUN}": np.full(queries, np.nan)}
    store.write(output, record | {"runs": np.array([OUTSIDE_RUN]), "answered": np.ones(queries, bool)})
