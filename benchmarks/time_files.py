"""Reading meshes."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import open3d as o3d
import trimesh

from harness import Comparison, cpu_seconds
from partwhole.io.read import read_shape


def comparisons(dataset: Path) -> Iterator[Comparison]:
    mesh = trimesh.creation.icosphere(7)
    with tempfile.TemporaryDirectory() as name:
        for suffix in ("off", "obj", "ply", "stl"):
            mesh.export(f"{name}/mesh.{suffix}")
            yield _reading(f"{name}/mesh.{suffix}", f"{len(mesh.faces):,} triangles")


def _reading(path: str, size: str) -> Comparison:
    peers = {
        "Open3D": cpu_seconds(lambda: o3d.io.read_triangle_mesh(path), 2),
        "trimesh": cpu_seconds(lambda: trimesh.load(path, process=False), 2),
    }
    return Comparison(f"Reading {path[-3:].upper()}", size, cpu_seconds(lambda: read_shape(path)), peers)
