"""The Point Cloud Library's PCD: text, binary or compressed."""

import re
import struct
from pathlib import Path

import lzf
import numpy as np

from partwhole.arrays import Array
from partwhole.errors import InputError
from partwhole.io.formats import Polygons, check_count, count
from partwhole.io.text import Rows, decode, without_comments

TYPES = {"F4", "F8", "I1", "I2", "I4", "I8", "U1", "U2", "U4", "U8"}
LZF_MAX_RATIO = 100  # LZF cannot reach it, so a larger promise is false


def read(data: bytes, path: Path) -> Polygons:
    end = re.search(rb"(?m)^[ \t]*DATA[ \t]+(\w+)[ \t\r]*\n", data)
    if not end:
        raise InputError("not a PCD file: its header has no DATA line")
    lines = (line.split() for line in without_comments(decode(data[: end.start()])).splitlines())
    header = {words[0].upper(): words[1:] for words in lines if len(words) > 1}
    names = [name.lower() for name in header.get("FIELDS", header.get("COLUMNS", []))]
    if not {"x", "y", "z"} <= set(names):
        raise InputError("has no x, y and z fields")
    axes = [names.index(axis) for axis in "xyz"]
    counts = [count(word) for word in header.get("COUNT", ["1"] * len(names))]
    if len(counts) != len(names) or any(counts[axis] != 1 for axis in axes) or sum(counts) > 1 << 20:
        raise InputError("header's COUNT does not match its FIELDS")
    if "POINTS" in header:
        points = count(header["POINTS"][0])
    else:
        points = count(header.get("WIDTH", [""])[0]) * count(header.get("HEIGHT", ["1"])[0])
    body, encoding = data[end.end() :], end[1].decode().lower()

    if encoding == "ascii":
        rows = Rows.parse(decode(body))
        if len(rows) != points:
            raise InputError(f"header promises {points} points, file holds {len(rows)}")
        return _with_sensor(
            np.column_stack([rows.take(sum(counts[:axis]), 1, "point") for axis in axes]), header
        )

    types = [kind.upper() + size for kind, size in zip(header.get("TYPE", []), header.get("SIZE", []))]
    if len(types) != len(names) or not set(types) <= TYPES:
        raise InputError("header's SIZE and TYPE do not match its FIELDS")
    widths = [int(kind[1]) * number for kind, number in zip(types, counts)]
    if encoding not in ("binary", "binary_compressed"):
        raise InputError(f"unknown DATA encoding {encoding!r}")
    by_field = encoding == "binary_compressed"  # all x, then all y...
    body = _decompress(body) if by_field else body
    check_count(points, len(body) // sum(widths), "points")
    if not points:
        raise InputError("holds no points")
    columns = [
        np.ndarray(
            points,
            "<" + types[axis].lower(),
            body,
            offset=sum(widths[:axis]) * (points if by_field else 1),
            strides=widths[axis] if by_field else sum(widths),
        )
        for axis in axes
    ]
    return _with_sensor(np.column_stack(columns), header)


def _with_sensor(points: Array, header: dict[str, list[str]]) -> Polygons:
    """An organised cloud's grid, and the viewpoint. An unorganised one at the origin is only the default."""
    rows, columns = (count(header.get(name, ["1"])[0]) for name in ("HEIGHT", "WIDTH"))
    grid = (rows, columns) if min(rows, columns) > 1 and rows * columns == len(points) else None
    stated = Rows.parse(" ".join(header.get("VIEWPOINT", [])[:3])).values
    viewpoint = stated if len(stated) == 3 and np.isfinite(stated).all() else np.zeros(3)
    return Polygons(points, grid=grid, viewpoint=viewpoint if grid or viewpoint.any() else None)


def _decompress(body: bytes) -> bytes:
    try:
        packed, unpacked = struct.unpack_from("<II", body)
        check_count(packed, len(body) - 8, "compressed bytes")
        result = lzf.decompress(body[8 : 8 + packed], min(unpacked, LZF_MAX_RATIO * packed))
    except InputError:
        raise
    except (struct.error, ValueError):
        result = None
    if result is None:
        raise InputError("its compressed data is damaged")
    return result
