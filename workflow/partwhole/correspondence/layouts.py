"""The folders and files in which collections with ground truth are published. See docs/correspondence.md."""

import re
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from scipy.spatial import KDTree

from partwhole.arrays import Array, Arrays
from partwhole.correspondence.collection import (
    SPLITS,
    Member,
    by_group,
    held_out,
    split_bodies,
    split_faust,
    split_poses,
)
from partwhole.errors import InputError, naming
from partwhole.shapes.convert import as_shape
from partwhole.shapes.read import MESH_FORMATS, read_shape
from partwhole.shapes.shape import Shape
from partwhole.tables import Table
from partwhole.text import decode, whole_numbers

SURVIVAL = 1e-6  # a landmark survives in a PFAUST part that has a vertex this near to it


def find_members(folder: Path) -> list[Member]:
    """A data set's complete shapes, each with its split."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    divided = [split for split in SPLITS if (folder / split).is_dir()]
    members = [member for split in divided for member in _all_in(folder / split, split)]
    if not divided:
        members = _archives(folder) or _shrec16(folder) or _split(_poses(folder))
    if not members:
        raise InputError(f"{folder}: holds no meshes, in itself or in off/")
    return members


def _all_in(folder: Path, split: str) -> list[Member]:
    if published := _shrec16(folder):
        members = [replace(member, split=split) for member in published]
    elif split == "training":
        members = _poses(folder)
    else:
        members = [member for group in by_group(_poses(folder)) for member in held_out(group, split)]
    return [replace(member, name=f"{split}/{member.name}") for member in members]


def _split(members: list[Member]) -> list[Member]:
    if all(re.fullmatch(r"tr_reg_0\d\d", member.name) for member in members):
        return list(map(split_faust, members))
    return [member for group in by_group(members) for member in split_poses(group)]


def _meshes(folder: Path) -> list[Path]:
    """In the folder or its off/, with numbers in their order."""
    files = [*folder.glob("[!.]*"), *folder.glob("off/[!.]*")]
    return sorted(
        (file for file in files if file.suffix.lower() in MESH_FORMATS),
        key=lambda file: re.sub(r"\d+", lambda number: number[0].zfill(20), file.stem),
    )


def _poses(folder: Path) -> list[Member]:
    """Remeshed FAUST and TOSCA. Any folder beside off/ that is laid out alike holds PFAUST's parts."""
    variants = sorted(path.parent for path in folder.glob("*/corres") if (path.parent / "off").is_dir())
    members: dict[str, Member] = {}
    for file in _meshes(folder):
        if file.stem in members:
            raise InputError(f"{file}: has the same name as {members[file.stem].file}")
        truth = f"corres/{file.stem}.vts"
        parts = [(each.name, each / "off" / file.name, each / truth) for each in variants]
        members[file.stem] = Member(
            file.stem,
            str(file),
            file.stem.rstrip("0123456789"),
            landmarks=str(folder / truth) if (folder / "corres").is_dir() else None,
            parts=[(kind, str(mesh), str(truth)) for kind, mesh, truth in parts if mesh.exists()],
        )
    return list(members.values())


def _shrec16(folder: Path) -> list[Member]:
    """The contest's layout, ULRSSM's and DPFM's. A part's name holds its kind and its null shape's name."""
    files = [file for name in ("null", "cuts", "holes", "shapes") for file in _meshes(folder / name)]
    parts = {file: file.stem.split("_") for file in files if file.stem.startswith(("cuts_", "holes_"))}
    nulls = {
        file.stem: Member(file.stem, str(file), file.stem, split="test")
        for file in files
        if file not in parts
    }
    for file, words in parts.items():
        null = next((nulls[word] for word in words if word in nulls), None)
        if null is None:
            raise InputError(f"{file}: there is no null shape of its class")
        places = [
            file.with_suffix(".baryc_gt"),
            file.parents[1] / f"corres/{file.stem}.vts",
            folder / f"maps/{file.stem}_{null.name}.map",
        ]
        truth = next(filter(Path.exists, places), None)
        if truth is None:
            raise InputError(f"{file}: has no ground truth in a .baryc_gt, .vts or .map file")
        null.parts.append((words[0], str(file), str(truth)))
    return [null for null in nulls.values() if null.parts]


def _archives(folder: Path) -> list[Member]:
    """Shapes that share their faces, in .npz files. Those without subjects and poses are all for training."""
    members = []
    for file in sorted(folder.glob("[!.]*.npz")):
        arrays = _read_archive(file)
        shapes = [Member(f"{file.stem}/{i}", str(file), "", i) for i in range(len(arrays["vertices"]))]
        if {"subject", "pose"} <= arrays.keys():
            shapes = split_bodies(shapes, arrays["subject"].tolist(), arrays["pose"].tolist())
        members += shapes
    return members


def _read_archive(file: Path) -> Arrays:
    with naming(file):
        try:
            with np.load(file, allow_pickle=False) as archive:
                arrays = dict(archive)
        except (ValueError, BadZipFile, EOFError, TypeError):
            raise InputError("damaged, or not an archive of plain arrays") from None
        if not {"vertices", "faces"} <= arrays.keys() or arrays["vertices"].ndim != 3:
            raise InputError("needs the arrays vertices (shapes, V, 3) and faces (F, 3)")
    return arrays


def read_member(member: Member) -> tuple[Shape, Array]:
    """The mesh as it is in its file, and the vertex (L,) of each landmark."""
    if member.index is None:
        mesh = read_shape(member.file)
    else:
        arrays = _read_archive(Path(member.file))
        with naming(member.file):
            mesh = as_shape((arrays["vertices"][member.index], arrays["faces"]))
    if not mesh.area() > 0:
        raise InputError(f"{member.file}: has no area")
    if member.landmarks is None:
        return mesh, np.arange(len(mesh.vertices))
    return mesh, _read_numbers(Path(member.landmarks), len(mesh.vertices))


def to_unit_area(mesh: Shape) -> Array:
    """The (4, 4) matrix that centres a whole on its mean vertex and gives it area 1."""
    matrix = np.eye(4)
    matrix[:3, 3] = -mesh.vertices.mean(axis=0)
    matrix[:3] /= np.sqrt(mesh.area())
    return matrix


def read_part(member: Member, mesh: Shape, landmarks: Array, file: Path, truth: Path) -> tuple[Shape, Array]:
    """A published part of `mesh`, at the scale of area 1, and its (landmark, vertex) pairs (T, 2)."""
    part = read_shape(file)
    if member.landmarks is not None:
        # PFAUST lists the surviving landmarks' vertices, but not which landmarks those are.
        places = mesh.transformed(to_unit_area(mesh)).vertices[landmarks]
        surviving = np.flatnonzero(KDTree(part.vertices).query(places)[0] <= SURVIVAL)
        vertices = _read_numbers(truth, len(part.vertices))
        if len(vertices) != len(surviving):
            raise InputError(
                f"{truth}: lists {len(vertices)} landmarks, but the part has {len(surviving)} of its whole's"
            )
        return part, np.column_stack([surviving, vertices])
    if truth.suffix == ".baryc_gt":
        rows = _read_table(truth, 4)
        faces = _checked(truth, rows[:, 0], len(mesh.faces))
        on_null = mesh.faces[faces, rows[:, 1:4].argmax(axis=1)]
    else:
        on_null = _read_numbers(truth, len(mesh.vertices))
    if len(on_null) != len(part.vertices):
        raise InputError(f"{truth}: has {len(on_null)} lines, but the part has {len(part.vertices)} vertices")
    return part.transformed(to_unit_area(mesh)), np.column_stack([on_null, np.arange(len(on_null))])


def _read_table(file: Path, columns: int) -> Array:
    with naming(file):
        return Table.parse(decode(file.read_bytes()), columns).read()


def _read_numbers(file: Path, count: int) -> Array:
    return _checked(file, _read_table(file, 1)[:, 0], count)


def _checked(file: Path, numbers: Array, count: int) -> Array:
    """0-based, from a file that counts from 1, unless it is a .map."""
    base = int(file.suffix != ".map")
    with naming(file):
        numbers = whole_numbers(numbers, "each line")
        if len(outside := numbers[(numbers < base) | (numbers >= count + base)]):
            raise InputError(f"holds {outside[0]}, but its numbers must be from {base} to {count + base - 1}")
    return numbers - base
