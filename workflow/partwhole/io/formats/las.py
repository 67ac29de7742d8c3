"""LAS and LAZ, through laspy."""

import io
from pathlib import Path

import numpy as np

from partwhole.io.formats import Polygons, check_count, check_points, refusing


def read(data: bytes, path: Path) -> Polygons:
    with refusing("LAS"):
        import laspy

        with laspy.open(io.BytesIO(data)) as file:
            header = file.header
            check_points(header.point_count)
            if not header.are_points_compressed:
                held = (len(data) - header.offset_to_point_data) // header.point_format.size
                check_count(header.point_count, held, "points")
            points = file.read()
        return Polygons(np.column_stack([points.x, points.y, points.z]))
