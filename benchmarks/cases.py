"""Simulated scans of a model, as a user would pass them to `search`, and libraries that lack some models."""

import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import partwhole
from partwhole.arrays import Array
from partwhole.geometry.frames import unit
from partwhole.scanning.depth_camera import DepthCamera
from partwhole.scanning.effects import on_table
from partwhole.scanning.raycast import PROTOCOLS, SCANNERS, Posed, RangeScan
from partwhole.shapes.shape import Shape

MERGES = 3  # of each model, at most
SPARSE_POINTS = 200
CAMERA = DepthCamera(400, 320)
SIZES, DISTANCES = (120, 300), (650, 1200)  # in mm, of a model's longest side and from the camera


class Case(NamedTuple):
    name: str
    scan: Array
    options: dict[str, Any]  # for `search`
    to_model: Array  # (4, 4) from the scan to the normalised model
    on_model: Array  # (N, 3) its points that lie on the model, in the model's frame


def cases_of(model: Shape, size: float, kind: str, views: int) -> Iterator[Case]:
    """`size` is the longest side in the model's file, and `kind` a protocol, merged, sparse or depth."""
    rng = np.random.default_rng(len(model.faces))
    if kind == "depth":
        yield from (_depth_frame(model, size, rng) for _ in range(views))
        return
    for scan in _range_scans(model, kind, views, rng):
        points = Shape(scan.points).transformed(scan.pose).vertices
        yield Case(
            f"{kind} {scan.kind}".strip(), points, {}, np.linalg.inv(scan.pose), scan.points[scan.on_model]
        )


def _range_scans(model: Shape, kind: str, views: int, rng: np.random.Generator) -> Iterator[RangeScan]:
    if kind == "sparse":
        for scan in Posed().scan(model, views):
            few = rng.permutation(len(scan.points))[:SPARSE_POINTS]
            yield scan._replace(points=scan.points[few], on_model=scan.on_model[few])
    elif kind == "merged":
        every = list(Posed().scan(model))
        for group in rng.permutation(20)[: 6 * min(MERGES, views)].reshape(-1, 6):
            points = np.concatenate([every[face].points for face in group])
            yield every[group[0]]._replace(points=points, on_model=np.ones(len(points), bool))
    else:
        yield from SCANNERS[PROTOCOLS[kind]]().scan(model, views)


def _depth_frame(model: Shape, size: float, rng: np.random.Generator) -> Case:
    """On a table, from 20 to 70 degrees above it, with its mask. Depths are in the file's own units."""
    millimetres, turn, rise = rng.uniform(*SIZES), rng.uniform(0, 2 * np.pi), np.radians(rng.uniform(20, 70))
    ahead = -np.array([np.cos(rise) * np.cos(turn), np.sin(rise), np.cos(rise) * np.sin(turn)])
    right = unit(np.cross(ahead, [0, 1, 0]))
    pose = np.eye(4)
    pose[:3, :3], pose[2, 3] = (
        millimetres * np.array([right, np.cross(ahead, right), ahead]),
        rng.uniform(*DISTANCES),
    )
    depths, faces = CAMERA.capture(on_table(model, 2.0).transformed(pose), rng)
    mask = (faces >= 0) & (faces < len(model.faces))
    seen = Shape(CAMERA.camera().back_project(depths)[mask & (depths > 0)]).transformed(np.linalg.inv(pose))
    options = {"camera": CAMERA.camera(), "mask": mask, "depth_scale": size / millimetres, "same_units": True}
    pose[:3] *= size / millimetres
    return Case("depth", depths, options, np.linalg.inv(pose), seen.vertices)


def sublibrary(library: Path, dataset: Path, kept: Iterable[str], output: Path) -> Path:
    """A library of only some of another's models. An update drops the rest, and fits again."""
    links = output.with_suffix("")
    shutil.rmtree(links, ignore_errors=True)
    for model in kept:
        (links / model).parent.mkdir(parents=True, exist_ok=True)
        (links / model).symlink_to((dataset / model).resolve())
    partwhole.index(links, shutil.copy(library, output))
    return output
