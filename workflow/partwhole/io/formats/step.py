"""STEP, tessellated by OpenCASCADE."""

import re
import tempfile
from dataclasses import replace
from pathlib import Path

from partwhole.errors import InputError
from partwhole.io.formats import Polygons, gltf, refusing

UNITS_PER_METRE = {b"MILLI": 1000, b"CENTI": 100, b"MICRO": 1e6, b"INCH": 1 / 0.0254, b"FOOT": 1 / 0.3048}


def read(data: bytes, path: Path) -> Polygons:
    with refusing("STEP"), tempfile.TemporaryDirectory() as folder:
        import cascadio

        if b"END-ISO-10303-21" not in data[-4096:]:
            raise InputError("is cut short or is not STEP: it does not end with END-ISO-10303-21")
        source, mesh = Path(folder, "model.step"), Path(folder, "model.glb")
        source.write_bytes(data)
        cascadio.step_to_glb(str(source), str(mesh), tol_linear=0.002, tol_angular=0.2, tol_relative=True)
        if not mesh.exists():
            raise InputError("holds no solid or surface that OpenCASCADE can read")
        content = gltf.read(mesh.read_bytes(), mesh)
    # glTF is in metres; go back to the file's own unit.
    unit = re.search(rb"(?i)CONVERSION_BASED_UNIT\s*\(\s*'(INCH|FOOT)", data)
    unit = unit or re.search(rb"SI_UNIT\s*\(\s*\.(MILLI|CENTI|MICRO)\.\s*,\s*\.METRE", data)
    per_metre = UNITS_PER_METRE[unit[1].upper()] if unit else 1
    return replace(content, vertices=content.vertices * per_metre, unit=1 / per_metre)
