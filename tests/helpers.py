"""Shapes with known properties, and the way to the outside references."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import trimesh

from partwhole.io import store
from partwhole.io.read import read_shape
from partwhole.shapes.normalize import normalize
from partwhole.shapes.shape import Shape

ROOT = Path(__file__).parents[1]
DEMO = ROOT / "workflow/demo"
FILES = ROOT / "tests/files"


def shared(path):
    """A path under ../shared. Without that folder a test skips, except in CI."""
    found = ROOT.parent / "shared" / path
    need(found.exists(), f"../shared/{path}")
    return found


def need(present, what):
    """Without it a test, or a whole module, skips; but not in CI."""
    if not present and os.environ.get("CI"):
        pytest.fail(f"needs {what}")
    if not present:
        pytest.skip(f"needs {what}", allow_module_level=True)


def need_learn():
    need(find_spec("torch") and find_spec("robust_laplacian"), "the extra `learn`: make learn")


def command(*arguments):
    """Run `partwhole` as a user would."""
    return subprocess.run(
        [Path(sys.executable).with_name("partwhole"), *arguments], capture_output=True, text=True
    )


def from_trimesh(mesh):
    return Shape(mesh.vertices, mesh.faces)


def sphere(radius=0.5, subdivisions=4):
    return from_trimesh(trimesh.creation.icosphere(subdivisions, radius))


def box(*sides):
    return from_trimesh(trimesh.creation.box(sides or (1, 1, 1)))


def demo_model(name):
    return normalize(read_shape(DEMO / f"{name}.ply"))[0]


def edge_uses(faces):
    """How many faces each distinct edge has."""
    edges = np.sort(np.concatenate([faces[:, [0, 1]], faces[:, [1, 2]], faces[:, [2, 0]]]), axis=1)
    return np.unique(edges, axis=0, return_counts=True)[1]


def assert_same_matrices(first, second):
    """Two results folders hold the same distances, bit for bit. Returns how many matrices that is."""

    def matrices(folder):
        files = sorted(Path(folder).glob("matrices/*/*.h5"))
        return [store.read(file, ["distances"]) for file in files if file.name != "truth.h5"]

    ours = matrices(first)
    assert ours
    np.testing.assert_equal(ours, matrices(second))
    return sum(map(len, ours))


def body(subject, pose):
    """A bundled body, of area 1."""
    with np.load(ROOT / "workflow/bodies/anny_5k.npz") as archive:
        return Shape(archive["vertices"][10 * subject + pose], archive["faces"])


def grid(side):
    """The unit square in the plane z = 0, with side x side vertices."""
    x, y = np.divmod(np.arange(side**2), side)
    corner = np.flatnonzero((x < side - 1) & (y < side - 1))[:, None]
    faces = np.vstack([corner + np.array([0, side, 1]), corner + np.array([1, side, side + 1])])
    return Shape(np.column_stack([x, y, 0 * x]) / (side - 1), faces)
