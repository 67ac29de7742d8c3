"""Shapes with known properties, and the way to the outside references."""

import os
from pathlib import Path

import numpy as np
import pytest
import trimesh

from partwhole.shapes.normalize import normalize
from partwhole.shapes.read import read_shape
from partwhole.shapes.shape import Shape

ROOT = Path(__file__).parents[1]
DEMO = ROOT / "workflow/demo"
FILES = ROOT / "tests/files"


def shared(path):
    """A path under ../shared. Without that folder a test skips, except in CI."""
    found = ROOT.parent / "shared" / path
    if not found.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs ../shared/{path}")
    return found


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
