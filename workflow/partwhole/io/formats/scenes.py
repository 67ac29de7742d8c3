"""Flattening the scenes that trimesh reads."""

import numpy as np
import trimesh

from partwhole.errors import InputError
from partwhole.io.formats import Polygons, check_triangles


def flatten(scene: trimesh.Scene) -> Polygons:
    """Every placed copy of every mesh or point set, in the file's order of meshes."""
    vertices, faces, offset = [np.empty((0, 3))], [np.empty((0, 3), np.int64)], 0
    placements = scene.graph.geometry_nodes
    check_triangles(
        sum(len(getattr(scene.geometry[name], "faces", ())) * len(at) for name, at in placements.items())
    )
    for name, geometry in scene.geometry.items():
        if not isinstance(geometry, trimesh.Trimesh | trimesh.PointCloud):
            continue
        if len(geometry.vertices) > 1 and not geometry.vertices.any():
            raise InputError("its compressed positions could not be decoded")
        for node in placements.get(name, []):
            matrix = scene.graph[node][0]
            vertices.append(geometry.vertices @ matrix[:3, :3].T + matrix[:3, 3])
            if isinstance(geometry, trimesh.Trimesh):
                if geometry.faces.max(initial=-1) >= len(geometry.vertices):
                    raise InputError(
                        f"a face names vertex {geometry.faces.max()} of {len(geometry.vertices)}"
                    )
                faces.append(offset + geometry.faces[:, :: -1 if np.linalg.det(matrix) < 0 else 1])
            offset += len(geometry.vertices)
    triangles = np.concatenate(faces)
    return Polygons(np.concatenate(vertices), triangles.ravel(), np.full(len(triangles), 3))
