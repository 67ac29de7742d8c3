"""E57, through pye57. All of a file's scans are joined, each moved by its recorded pose."""

from pathlib import Path

import numpy as np

from partwhole.io.formats import Polygons, check_points, refusing


def read(data: bytes, path: Path) -> Polygons:
    with refusing("E57"):
        import pye57

        with pye57.E57(str(path)) as file:
            check_points(sum(file.get_header(i).point_count for i in range(file.scan_count)))
            scans = [file.read_scan(i, ignore_missing_fields=True) for i in range(file.scan_count)]
        columns = [np.concatenate([scan[f"cartesian{axis}"] for scan in scans]) for axis in "XYZ"]
        return Polygons(np.column_stack(columns), unit=1.0)
