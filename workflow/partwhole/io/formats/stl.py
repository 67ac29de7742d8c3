"""STL, binary or text. The format shares no vertices: each triangle brings three."""

import re
from pathlib import Path

import numpy as np

from partwhole.arrays import Array
from partwhole.errors import InputError
from partwhole.io.formats import Polygons, check_count
from partwhole.io.text import Rows, decode

HEADER_BYTES = 84
TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])


def read(data: bytes, path: Path) -> Polygons:
    promised = int.from_bytes(data[HEADER_BYTES - 4 : HEADER_BYTES], "little")
    held = (len(data) - HEADER_BYTES) // TRIANGLE.itemsize
    # Binary files often begin with "solid" too, so that word decides nothing.
    if promised == held or b"\0" in data[:1024]:
        check_count(promised, held, "triangles")
        # Programs that stream their output leave the count at zero.
        triangles = np.frombuffer(data, TRIANGLE, promised or held, HEADER_BYTES)
        vertices = triangles["corners"].reshape(-1, 3)
        sizes = np.full(len(triangles), 3)
    else:
        vertices, sizes = _read_text(decode(data).lower())
    return Polygons(vertices, np.arange(len(vertices)), sizes)


def _read_text(text: str) -> tuple[Array, Array]:
    text = re.sub(r"solid(?!.*\bendloop\b).*", "solid", text)  # a name may hold any word
    if not re.search(r"end ?solid", text[text.rfind("loop") + 1 :]):
        raise InputError("is cut short or is not STL: it does not end with `endsolid`")
    corners = re.findall(r"vertex[ \t]+(\S+[ \t]+\S+[ \t]+\S+)", text)
    facets = len(re.findall(r"outer\s+loop", text))
    if len(corners) != 3 * facets:
        raise InputError(f"has {facets} facets but {len(corners)} whole vertices; each facet needs three")
    return Rows.parse("\n".join(corners)).take(0, 3, "vertex").reshape(-1, 3), np.full(facets, 3)
