"""Reading meshes, and scoring a matrix from the command line."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import open3d as o3d
import trimesh

from harness import Comparison, cpu_seconds
from partwhole.shapes.read import read_shape


def comparisons(dataset: Path) -> Iterator[Comparison]:
    mesh = trimesh.creation.icosphere(7)
    with tempfile.TemporaryDirectory() as name:
        for suffix in ("off", "obj", "ply", "stl"):
            mesh.export(f"{name}/mesh.{suffix}")
            yield _reading(f"{name}/mesh.{suffix}", f"{len(mesh.faces):,} triangles")
        for views in (20, 200):
            yield _evaluating(Path(name), views)


def _reading(path: str, size: str) -> Comparison:
    peers = {
        "Open3D": cpu_seconds(lambda: o3d.io.read_triangle_mesh(path), 2),
        "trimesh": cpu_seconds(lambda: trimesh.load(path, process=False), 2),
    }
    return Comparison(f"Reading {path[-3:].upper()}", size, cpu_seconds(lambda: read_shape(path)), peers)


def _evaluating(folder: Path, views: int) -> Comparison:
    for name, size in (("targets", 18), ("queries", 18 * views)):
        lines = [f"PSB 1\n20 {20 * size}"]
        for label in range(20):
            lines += [f"class{label} 0 {size}", *map(str, range(label * size, (label + 1) * size))]
        (folder / name).write_text("\n".join(lines))
    np.savetxt(folder / "matrix.res", np.random.default_rng(0).random((360 * views, 360)), "%.6f")
    command = [Path(sys.executable).with_name("partwhole"), "evaluate", "matrix.res"]
    start = time.perf_counter()
    subprocess.run(
        [*command, "--targets=targets", "--queries=queries"], cwd=folder, check=True, capture_output=True
    )
    return Comparison(
        "`partwhole evaluate`, wall time", f"{360 * views:,} x 360", time.perf_counter() - start, {}
    )
