"""glTF and GLB through trimesh, refusing the features that it would misread without a word."""

import io
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import trimesh

from partwhole.errors import InputError
from partwhole.io.formats import MAX_POINTS, Polygons, check_count, refusing
from partwhole.io.formats.scenes import flatten

TRIANGLE_FAN = 6


def read(data: bytes, path: Path) -> Polygons:
    binary = data.startswith(b"glTF")
    with refusing("glTF 2"):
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
        return replace(flatten(scene), unit=1.0)  # the specification has metres


def _check_features(tree: dict[str, Any]) -> None:
    for accessor in tree.get("accessors", []):
        if accessor["count"] > 3 * MAX_POINTS:
            raise InputError(f"header promises {accessor['count']} values, which is past the limit")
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
