"""3MF, through trimesh."""

import io
import zipfile
from dataclasses import replace
from pathlib import Path

import trimesh

from partwhole.errors import InputError
from partwhole.io.formats import MAX_FILE_BYTES, Polygons, refusing
from partwhole.io.formats.scenes import flatten

METRES = {
    "micron": 1e-6,
    "millimeter": 1e-3,
    "centimeter": 0.01,
    "inch": 0.0254,
    "foot": 0.3048,
    "meter": 1.0,
}


def read(data: bytes, path: Path) -> Polygons:
    with refusing("3MF"):
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_FILE_BYTES:
            raise InputError(f"unpacks to more than the limit of {MAX_FILE_BYTES >> 30} GiB")
        scene = trimesh.load_scene(io.BytesIO(data), file_type="3mf", process=False)
        return replace(flatten(scene), unit=METRES.get(str(scene.units).removesuffix("s")))
