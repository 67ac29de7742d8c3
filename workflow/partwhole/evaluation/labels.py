"""The class of each mesh in a data set: from labels.csv, or else a .cla, or else its first folder."""

import csv
import io
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from partwhole.errors import InputError, naming
from partwhole.evaluation.track import read_cla
from partwhole.io.text import decode


def read_labels(folder: Path, meshes: list[str]) -> list[str]:
    """The class of each of `meshes`, which are paths relative to the folder."""
    files = [file for file in sorted(folder.iterdir()) if not file.name.startswith(".")]
    tables = [file for file in files if file.name.lower() == "labels.csv"]
    # The track's query.cla describes scans, not meshes.
    clas = [file for file in files if file.suffix.lower() == ".cla" and file.name.lower() != "query.cla"]
    if tables:
        with naming(tables[0]):
            return _assign(_read_table(tables[0]), meshes, [{_plain(mesh)} for mesh in meshes])
    if len(clas) > 1:
        raise InputError(f"{folder}: holds both {clas[0].name} and {clas[1].name}; keep one .cla")
    if clas:
        pairs = [(_id(word), name) for name, ids in read_cla(clas[0]).items() for word in ids]
        with naming(clas[0]):
            return _assign(pairs, meshes, map(_ids_of, meshes))
    for mesh in meshes:
        if "/" not in mesh:
            raise InputError(
                f"{folder / mesh}: has no class; put it in a class's folder, or add a labels.csv"
            )
    return [mesh.partition("/")[0] for mesh in meshes]


def _assign(pairs: list[tuple[str, str]], meshes: list[str], ids: Iterable[set[str]]) -> list[str]:
    """Match (id, class) pairs with the meshes, each of which answers to a set of ids."""
    owners = defaultdict(list)
    for mesh, names in zip(meshes, ids):
        for name in names:
            owners[name].append(mesh)
    classes: dict[str, str] = {}
    for name, label in pairs:
        if len(owners[name]) != 1:
            raise InputError(f"{name!r} names {' and '.join(owners[name][:2]) or 'no mesh'}")
        if classes.setdefault(owners[name][0], label) != label:
            raise InputError(f"{name!r} is in both {classes[owners[name][0]]} and {label}")
    spellings = {label.casefold(): label for label in classes.values()}
    for label in classes.values():
        if spellings[label.casefold()] != label:
            raise InputError(
                f"has both the classes {label} and {spellings[label.casefold()]}; spell them alike"
            )
    for mesh in meshes:
        if not classes.get(mesh):
            raise InputError(f"gives no class for {mesh}")
    return [classes[mesh] for mesh in meshes]


def _read_table(path: Path) -> list[tuple[str, str]]:
    text = decode(path.read_bytes())
    for delimiter in ",;\t|":
        try:
            table = list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"not CSV: {error}") from None
        rows = [[cell.strip() for cell in row] for row in table]
        for at, row in enumerate(rows):
            header = [cell.lower() for cell in row]
            if "path" in header and "class" in header:
                return _pairs(header, rows[at + 1 :])
    raise InputError("needs a header row with the columns `path` and `class`")


def _pairs(header: list[str], rows: list[list[str]]) -> list[tuple[str, str]]:
    pairs = []
    for row in rows:
        if any(row[len(header) :]):
            raise InputError(f"the row of {row[0]!r} has more cells than the header; quote names with commas")
        if any(row) and [cell.lower() for cell in row] != header:
            cells = defaultdict(str, zip(header, row))
            pairs.append((_plain(cells["path"]), unicodedata.normalize("NFC", cells["class"])))
    return pairs


def _plain(path: str) -> str:
    """One spelling for a path, whether it was typed on Windows, macOS or Linux."""
    return posixpath.normpath(unicodedata.normalize("NFC", path).replace("\\", "/")) if path else path


def _id(word: str) -> str:
    return str(int(word)) if word.isdecimal() else _plain(word)


def _ids_of(mesh: str) -> set[str]:
    stem = PurePosixPath(mesh).stem
    numbers = re.findall(r"\d+", stem)
    return {_id(stem), *(map(_id, numbers) if len(numbers) == 1 else [])}
