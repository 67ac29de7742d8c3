"""Make a test shape's parts. A whole also gets the distances that errors are measured in."""

from pathlib import Path
from typing import Any

import numpy as np

from partwhole.correspondence.datasets.benchmark import shapes_of
from partwhole.correspondence.datasets.collection import Member
from partwhole.correspondence.datasets.parts import Cutter
from partwhole.errors import InputError
from partwhole.geometry.mesh.geodesics import distances_from
from partwhole.io import store

MAX_VERTICES = 30_000  # their distances take 1.8 GB


def run(member: dict[str, Any], kinds: list[str], cutter: Cutter, seed: int, output: Path) -> None:
    shape = Member(**member)
    shapes = list(shapes_of(shape, kinds, cutter, cutter.test_vertices, seed))
    records: list[dict[str, Any]] = [
        {"kind": kind, "truth": truth, **vars(mesh)} for kind, mesh, truth in shapes
    ]
    records[0]["name"] = shape.name.encode(errors="backslashreplace").decode()
    if shape.is_whole:
        whole = shapes[0].mesh
        if len(whole.vertices) > MAX_VERTICES:
            raise InputError(
                f"{shape.file}: has {len(whole.vertices):,} vertices; a test whole may have {MAX_VERTICES:,}"
            )
        sources = np.array_split(np.arange(len(whole.vertices)), 20)
        records[0]["distances"] = np.vstack(
            [distances_from(whole, some).astype(np.float16) for some in sources]
        )
        used = np.unique(whole.faces)
        if np.isinf(records[0]["distances"][used[0], used]).any():
            raise InputError(f"{shape.file}: is in pieces, so errors cannot be measured along it")
    store.write_each(output, records)
