"""Wavefront OBJ. Only positions and faces are read, so texture seams never split a vertex."""

import re
from pathlib import Path

import numpy as np

from partwhole.errors import InputError
from partwhole.io.formats import Polygons
from partwhole.io.text import Rows, decode, whole_numbers, without_comments


def read(data: bytes, path: Path) -> Polygons:
    text = "\n" + without_comments(decode(data)).replace("\t", " ")
    if "\\" in text:
        # Only lines of numbers are continued: a material's path may end in a backslash too.
        text = re.sub(r"\\ *\n(?= *[-+.\d])", " ", text)
    if "\n " in text:
        text = re.sub(r"\n +", "\n", text)
    if "\nsurf " in text:
        raise InputError("holds free-form surfaces; export it as a polygon mesh")
    vertices = Rows.parse(_lines(text, "v")).take(0, 3, "vertex").reshape(-1, 3)
    faces = Rows.parse(re.sub(r"/\S*", "", _lines(text, "f")))
    corners = whole_numbers(faces.values, "a vertex number")
    if (corners < 0).any():
        # A negative number counts back from the latest vertex above the face.
        is_vertex = np.array(re.findall(r"\n([vf]) +\S", text)) == "v"
        latest = np.cumsum(is_vertex)[~is_vertex]
        if len(latest) != len(faces):
            raise InputError("a face has no vertices")
        corners = np.where(corners < 0, corners + np.repeat(latest, faces.sizes) + 1, corners)
    return Polygons(vertices, corners - 1, faces.sizes, base=1)


def _lines(text: str, keyword: str) -> str:
    return "\n".join(re.findall(rf"\n{keyword} (.*)", text))
