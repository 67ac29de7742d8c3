"""Stanford PLY: text, or binary in either byte order."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.errors import InputError
from partwhole.io.files import replacing
from partwhole.io.formats import Polygons, check_count, count
from partwhole.io.text import Rows, decode, whole_numbers
from partwhole.shapes.shape import Shape

# Codes that numpy and struct both understand.
TYPES = {
    "char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I",
    "int8": "b", "uint8": "B", "int16": "h", "uint16": "H", "int32": "i", "uint32": "I",
    "int64": "q", "uint64": "Q", "float16": "e", "float": "f", "float32": "f", "double": "d", "float64": "d",
}  # fmt: skip
BYTE_ORDERS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}
PLURALS = {"vertex": "vertices", "face": "faces", "tristrips": "triangle strips"}


@dataclass
class Element:
    """Once read, a list property `p` is two columns: `p`, all its items, and `p size`, their counts."""

    name: str
    count: int
    properties: dict[str, tuple[str, str]] = field(default_factory=dict)  # name -> (size type or "", type)

    def check(self, held: int) -> None:
        check_count(self.count, held, PLURALS.get(self.name, f"{self.name} rows"))


def read(data: bytes, path: Path) -> Polygons:
    end = re.search(rb"[\r\n][ \t]*end_header[ \t]*(\r\n|\n|\r)", data)
    if not end or b"ply" not in data[:16].lower():
        raise InputError("not a PLY file: it needs a header from `ply` to `end_header`")
    order, elements = _parse_header(decode(data[: end.start()]))
    body = data[end.end() :]
    tables = _read_binary(body, elements, order) if order else _read_text(body, elements)
    content = {element.name: table for element, table in zip(elements, tables) if element.count}
    if not {"x", "y", "z"} <= content.get("vertex", {}).keys() or "x size" in content["vertex"]:
        raise InputError("holds no vertices with x, y and z")
    vertices = np.column_stack([content["vertex"][axis] for axis in "xyz"])
    if "face" in content:
        return Polygons(vertices, *_indices(content["face"]))
    if "tristrips" in content:
        triangles = _unroll_strips(*_indices(content["tristrips"]))
        return Polygons(vertices, triangles.ravel(), np.full(len(triangles), 3))
    return Polygons(vertices)


def write(path: Path, shape: Shape) -> None:
    """Write binary PLY in double precision."""
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(shape.vertices)}\n"
        "property double x\nproperty double y\nproperty double z\n"
        f"element face {len(shape.faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    faces = np.empty(len(shape.faces), [("size", "u1"), ("corners", "<i4", 3)])
    faces["size"], faces["corners"] = 3, shape.faces
    with replacing(path) as temporary:
        temporary.write_bytes(header.encode() + shape.vertices.astype("<f8").tobytes() + faces.tobytes())


def write_cloud(path: Path, points: Array, colours: Array, deviations: Array) -> None:
    """Points (N, 3) with colours (N, 3). MeshLab's scalar is `quality`, and CloudCompare's `scalar_...`."""
    columns = {"x": "double", "y": "double", "z": "double", "red": "uchar", "green": "uchar", "blue": "uchar"}
    columns |= {"quality": "float", "scalar_deviation": "float"}
    rows = np.empty(len(points), [(name, "<" + TYPES[kind]) for name, kind in columns.items()])
    for name, values in zip(columns, [*points.T, *colours.T, deviations, deviations]):
        rows[name] = values
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(rows)}\n"
    header += "".join(f"property {kind} {name}\n" for name, kind in columns.items()) + "end_header\n"
    with replacing(path) as temporary:
        temporary.write_bytes(header.encode() + rows.tobytes())


def _parse_header(text: str) -> tuple[str, list[Element]]:
    order = None
    elements: list[Element] = []
    for line in text.lower().splitlines():
        match line.split():
            case ["format", name, *_] if name in BYTE_ORDERS:
                order = BYTE_ORDERS[name]
            case ["element", name, number]:
                elements.append(Element(name, count(number)))
            case ["property", "list", size, kind, name] if elements and {size, kind} <= TYPES.keys():
                _add_property(elements[-1], name, TYPES[size], TYPES[kind])
            case ["property", kind, name] if elements and kind in TYPES:
                _add_property(elements[-1], name, "", TYPES[kind])
            case ["format" | "element" | "property", *_]:
                raise InputError(f"cannot understand the header line {line.strip()[:60]!r}")
    if order is None:
        raise InputError("header has no format line")
    return order, [element for element in elements if element.properties]


def _add_property(element: Element, name: str, size: str, kind: str) -> None:
    if size and size in "efd":
        raise InputError(f"the list {name!r} has a size that is not an integer")
    while name in element.properties:  # a repeated name still takes up its bytes
        name += "'"
    element.properties[name] = (size, kind)


def _read_text(body: bytes, elements: list[Element]) -> Iterator[Arrays]:
    rest = Rows.parse(decode(body))
    for element in elements:
        rows, rest = rest[: element.count], rest[element.count :]
        element.check(len(rows))
        if element is elements[-1] and len(rest):
            raise InputError(f"holds {len(rest)} more rows than its header promises")
        table: Arrays = {}
        offsets = np.zeros(len(rows), np.int64)
        for name, (is_list, _) in element.properties.items():
            table[name] = rows.take(offsets, 1, element.name)
            offsets += 1
            if is_list:
                sizes = table[f"{name} size"] = whole_numbers(table[name], "a list's size")
                table[name] = rows.take(offsets, sizes, element.name)
                offsets += sizes
        yield table


def _read_binary(body: bytes, elements: list[Element], order: str) -> Iterator[Arrays]:
    offset = 0
    for element in elements:
        if not element.count:
            yield {}
            continue
        # Nearly always every row is laid out like the first, and numpy can read them at once.
        first, end = _walk_rows(body, offset, element, order, 1)
        layout: list[tuple[str, str, tuple[int]]] = []
        for name, (size, kind) in element.properties.items():
            layout += [(f"{name} size", order + size, (1,))] if size else []
            layout += [(name, order + kind, (len(first[name]),))]
        held = (len(body) - offset) // (end - offset)
        rows = np.frombuffer(body, np.dtype(layout), min(held, element.count), offset)
        table = {name: rows[name].reshape(-1) for name in first}
        if all((table[name] == first[name]).all() for name in first if name.endswith(" size")):
            if held >= element.count:
                offset += rows.nbytes
                yield table
                continue
            if len(layout) == len(element.properties):  # no lists, so no row can be shorter
                element.check(held)
        table, offset = _walk_rows(body, offset, element, order, element.count)
        yield table


def _walk_rows(body: bytes, offset: int, element: Element, order: str, rows: int) -> tuple[Arrays, int]:
    columns: dict[str, list[float]] = {}
    for row in range(rows):
        try:
            for name, (size_type, kind) in element.properties.items():
                size = 1
                if size_type:
                    (size,) = struct.unpack_from(order + size_type, body, offset)
                    offset += struct.calcsize(order + size_type)
                    columns.setdefault(f"{name} size", []).append(size)
                items = f"{order}{size}{kind}"
                columns.setdefault(name, []).extend(struct.unpack_from(items, body, offset))
                offset += struct.calcsize(items)
        except struct.error:
            element.check(row)
    return {name: np.array(values) for name, values in columns.items()}, offset


def _indices(table: Arrays) -> tuple[Array, Array]:
    for name in ("vertex_indices", "vertex_index"):
        if f"{name} size" in table:
            return whole_numbers(table[name], "a vertex number"), table[f"{name} size"].astype(np.int64)
    raise InputError("its faces have no list called vertex_indices")


def _unroll_strips(corners: Array, sizes: Array) -> Array:
    """Triangles (F, 3) from strips, in which -1 begins a new strip and every other triangle is reversed."""
    corners = np.insert(corners, np.cumsum(sizes) - sizes, -1)
    positions = np.arange(len(corners))
    odd = (positions - np.maximum.accumulate(np.where(corners == -1, positions, 0)))[:-2] % 2 == 0
    a, b, c = corners[:-2], corners[1:-1], corners[2:]
    triangles = np.column_stack([np.where(odd, b, a), np.where(odd, a, b), c])
    return triangles[(triangles != -1).all(axis=1) & (a != b) & (b != c) & (a != c)]
