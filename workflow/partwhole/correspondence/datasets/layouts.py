"""The folders and files in which collections with ground truth are published. See docs/correspondence.md."""

import re
from dataclasses import replace
from pathlib import Path

from partwhole.correspondence.datasets.collection import (
    SPLITS,
    Member,
    by_group,
    held_out,
    split_bodies,
    split_faust,
    split_poses,
)
from partwhole.correspondence.datasets.reading import read_archive
from partwhole.errors import InputError
from partwhole.io.read import MESH_FORMATS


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
        arrays = read_archive(file)
        shapes = [Member(f"{file.stem}/{i}", str(file), "", i) for i in range(len(arrays["vertices"]))]
        if {"subject", "pose"} <= arrays.keys():
            shapes = split_bodies(shapes, arrays["subject"].tolist(), arrays["pose"].tolist())
        members += shapes
    return members
