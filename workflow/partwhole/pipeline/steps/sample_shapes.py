"""Make a training or validation shape's parts, and the operators and distances of them all."""

from pathlib import Path
from typing import Any

import numpy as np

from partwhole.arrays import Arrays
from partwhole.correspondence.datasets.benchmark import Labelled, shapes_of
from partwhole.correspondence.datasets.collection import Member
from partwhole.correspondence.datasets.parts import Cutter
from partwhole.correspondence.model.operators import at_samples, at_vertices
from partwhole.correspondence.model.working import Working
from partwhole.correspondence.recipe import Resolution
from partwhole.errors import naming
from partwhole.io import store


def run(
    member: dict[str, Any], kinds: list[str], cutter: Cutter, resolution: Resolution, seed: int, output: Path
) -> None:
    shape = Member(**member)
    shapes = list(shapes_of(shape, kinds, cutter, resolution.vertices, seed))
    record: Arrays = {"count": np.array(len(shapes)), "group": np.array(ascii(shape.group))}
    record["is_whole"] = np.array(shape.is_whole)
    for number, each in enumerate(shapes):
        with naming(shape.file):
            arrays = _sampled(each, resolution)
        if shape.split == "training":  # so that it cannot be used
            del arrays["truth"]
        record |= {f"{number}/{name}": array for name, array in arrays.items()}
    store.write(output, record, compress=False)


def _sampled(shape: Labelled, resolution: Resolution) -> Arrays:
    working = Working.of(shape.mesh, resolution.vertices, 1.0)
    operators = at_vertices(working.mesh, resolution.eigenvectors)
    arrays = at_samples(working.mesh, operators, resolution.points, is_part=bool(shape.kind)).to_record()
    cells = arrays.pop("cells")[working.nearest[shape.truth[:, 1]]]
    small = {
        name: array.astype(np.float32 if array.size < 20_000 else np.float16)
        for name, array in arrays.items()
    }
    return small | {"truth": np.column_stack([shape.truth[:, 0], cells])}
