"""glTF and GLB through trimesh, refusing the features that it would misread without a word."""

import io
import json
from pathlib import Path
from typing import Any

import numpy as np
import trimesh

from partwhole.errors import InputError
from partwhole.shapes.formats import Polygons, check_count

TRIANGLE_FAN = 6


def read(data: bytes, path: Path) -> Polygons:
    binary = data.startswith(b"glTF")
    try:
        if binary:
            check_count(int.from_bytes(data[8:12], "little"), len(data), "bytes")
        text = data[20 : 20 + int.from_bytes(data[12:16], "little")] if binary else data
        text = text.decode("utf-8-sig", "replace").encode()
        _check_features(json.loads(text))
        scene = trimesh.load_scene(
            io.BytesIO(data if binary else text),
            file_type="glb" if binary else "gltf",
            resolver=trimesh.resolvers.FilePathResolver(str(path)),
            process=False,
            skip_materials=True,
        )
        return _flatten(scene)
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError(f"needs the file {error.filename or error} beside it") from None
    except Exception as error:  # trimesh has no error type of its own for a bad file
        raise InputError(f"damaged or not glTF 2 ({error!r:.100})") from None


def _check_features(tree: dict[str, Any]) -> None:
    features = [
        name
        for name in tree.get("extensionsRequired", []) + tree.get("extensionsUsed", [])
        if name.endswith(("meshopt_compression", "gpu_instancing"))
    ]
    for mesh in tree.get("meshes", []):
        for primitive in mesh["primitives"]:
            positions = tree["accessors"][primitive["attributes"]["POSITION"]]
            features += [f"{name} positions" for name in ("sparse", "normalized") if positions.get(name)]
            features += ["triangle fans"] if primitive.get("mode") == TRIANGLE_FAN else []
    if features:
        raise InputError(f"uses {features[0]}, which cannot be read; export it as plain triangles")


def _flatten(scene: trimesh.Scene) -> Polygons:
    """Every placed copy of every mesh or point set, in the file's order of meshes."""
    vertices, faces, offset = [np.empty((0, 3))], [np.empty((0, 3), np.int64)], 0
    placements = scene.graph.geometry_nodes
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
