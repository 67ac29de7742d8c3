"""XYZ: a table with a point in each row, and perhaps other columns."""

from pathlib import Path

import numpy as np

from partwhole.errors import InputError
from partwhole.io.formats import Polygons
from partwhole.io.tables import Table
from partwhole.io.text import decode


def read(data: bytes, path: Path) -> Polygons:
    table = Table.parse(decode(data), min_columns=3)
    names = table.names()
    if {"x", "y", "z"} <= set(names) and len(list(filter(None, names))) <= len(table.first_row):
        return Polygons(table.read([names.index(axis) for axis in "xyz"]))
    points = table.read([0, 1, 2])
    if len(table.first_row) > 3 and len(points) > 3 and (np.diff(points[:, 0]) == 1).all():
        raise InputError("its first column seems to number the rows; add a header such as `id x y z`")
    return Polygons(points)
