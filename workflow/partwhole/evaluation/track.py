"""The file formats of the SHREC'13 track: classes, matrices, and lists with a value for each query."""

import csv
import gzip
import io
import lzma
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from partwhole.arrays import Array
from partwhole.errors import InputError, naming
from partwhole.evaluation.measures import Truth
from partwhole.evaluation.named import Axis, parse_matrix
from partwhole.io.files import replacing
from partwhole.io.text import Rows, decode, whole_numbers, without_comments

QUERY_LISTING, TARGET_LISTING = "queries.csv", "targets.csv"
DECOMPRESSORS: dict[str, Callable[[bytes], bytes]] = {".xz": lzma.decompress, ".gz": gzip.decompress}


def read_cla(path: Path) -> dict[str, list[str]]:
    """Each class's ids, in the file's order. A name used twice becomes "name (2)" the second time."""
    with naming(path):
        lines = [line.split() for line in decode(path.read_bytes()).splitlines()]
        lines = [words for words in lines if words and not words[0].startswith("#")]
        if len(lines) < 2 or lines[0][0].upper() != "PSB" or len(lines[1]) != 2:
            raise InputError("not a .cla file: it must begin `PSB 1`, then `<classes> <models>`")
        classes: dict[str, list[str]] = {}
        uses: Counter[str] = Counter()
        at = 2
        while at < len(lines):
            words = lines[at]
            if len(words) < 3 or not words[-1].isdecimal():
                raise InputError(f"found {' '.join(words)[:60]!r} where `<class> <parent> <count>` belongs")
            name, size = " ".join(words[:-2]), int(words[-1])
            ids = [" ".join(words) for words in lines[at + 1 : at + 1 + size]]
            if len(ids) < size:
                raise InputError(f"class {name} promises {size} ids, file holds {len(ids)}")
            uses[name] += 1
            classes[name if uses[name] == 1 else f"{name} ({uses[name]})"] = ids
            at += 1 + size
        held = [str(len(classes)), str(sum(map(len, classes.values())))]
        if held != lines[1]:
            raise InputError(
                "header promises {} classes and {} ids, file holds {} and {}".format(*lines[1], *held)
            )
        return classes


def read_truth(
    targets: Path, queries: Path, partiality: Path | None = None, sources: Path | None = None
) -> Truth:
    """Ids are 0-based columns and rows. The two files' classes pair up by position, not by name."""
    target_ids, query_ids = read_cla(targets), read_cla(queries)
    names = list(target_ids)
    with naming(targets):
        target_classes = _classes(target_ids, names)
    with naming(queries):
        if len(query_ids) != len(names):
            raise InputError(f"has {len(query_ids)} classes, but {targets} has {len(names)}")
        if set(query_ids) == set(names) and list(query_ids) != names:
            raise InputError(f"lists the classes of {targets} in another order, but they pair up by position")
        query_classes = _classes(query_ids, names)
        if len(lonely := np.setdiff1d(query_classes, target_classes)):
            raise InputError(f"class {lonely[0]} has queries but no targets")
    shares = columns = None
    if partiality:
        with naming(partiality):
            shares = _read_list(partiality, len(query_classes))
            if not ((shares >= 0) & (shares <= 1)).all():
                raise InputError("every partiality must be from 0 to 1")
    if sources:
        with naming(sources):
            columns = whole_numbers(_read_list(sources, len(query_classes)), "a source")
            if not ((columns >= 0) & (columns < len(target_classes))).all():
                raise InputError(f"every source must be a column from 0 to {len(target_classes) - 1}")
    return Truth(target_classes, query_classes, columns, shares)


def _read_axis(cla: Path, listing: str, size: int) -> Axis:
    """The rows or columns of a .cla file, named by the `listing` that the export wrote beside it, if any."""
    file = cla.with_name(listing)
    if not file.exists():
        return Axis(size)
    with naming(file):
        rows = list(csv.DictReader(io.StringIO(decode(file.read_bytes()))))
    names = [[row[key] for key in ("id", "file", "from") if row.get(key)] for row in rows]
    return Axis.named(names) if len(names) == size else Axis(size)


def read_scored_matrix(path: Path, truth: Truth, targets: Path, queries: Path) -> Array:
    """`read_matrix`, for the truth that `read_truth` found in those .cla files."""
    rows = _read_axis(queries, QUERY_LISTING, len(truth.query_classes))
    return read_matrix(path, rows, _read_axis(targets, TARGET_LISTING, len(truth.target_classes)))


def read_matrix(path: Path, rows: Axis, columns: Axis) -> Array:
    """A matrix with a row for each query: text, perhaps compressed or with names, or `.npy`."""
    with naming(path):
        data = path.read_bytes()
        try:
            data = DECOMPRESSORS.get(path.suffix.lower(), bytes)(data)
            matrix = np.load(io.BytesIO(data), allow_pickle=False) if data.startswith(b"\x93NUMPY") else None
        except (lzma.LZMAError, zlib.error, EOFError, ValueError, MemoryError) as error:
            raise InputError(f"cannot be read: {error}") from None
        if matrix is None:
            return parse_matrix(decode(data), rows, columns)
        if matrix.dtype.kind not in "fiu":
            raise InputError(f"holds {matrix.dtype}, not numbers")
        return matrix


def write_truth(folder: Path, truth: Truth) -> None:
    """The files that `read_truth` reads."""
    names = np.unique(truth.target_classes)
    for file, classes in (("target.cla", truth.target_classes), ("query.cla", truth.query_classes)):
        lines = ["PSB 1", f"{len(names)} {len(classes)}"]
        for name in names:
            ids = np.flatnonzero(classes == name)
            word = re.sub(r"[\s#]", "_", name)
            lines += ["", f"{word} 0 {len(ids)}", *map(str, ids)]
        _write_lines(folder / file, lines)
    for file, values in (("partiality.txt", truth.partiality), ("sources.txt", truth.sources)):
        if values is not None:
            _write_lines(folder / file, map(str, [len(values), *values.tolist()]))


def write_matrix(path: Path, distances: Array) -> None:
    """As `.res`, with enough digits to give back every float32."""
    with replacing(path) as temporary:
        np.savetxt(temporary, distances, "%.9g")


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    with replacing(path) as temporary:
        temporary.write_text("\n".join(lines) + "\n", "utf-8")


def _classes(ids: dict[str, list[str]], names: list[str]) -> Array:
    numbers = [int(word) if word.isdecimal() else -1 for members in ids.values() for word in members]
    if not numbers:
        raise InputError("lists no ids")
    if missing := set(range(len(numbers))) - set(numbers):
        raise InputError(f"its ids must be 0 to {len(numbers) - 1}, each once, but {min(missing)} is missing")
    return np.repeat(names, list(map(len, ids.values())))[np.argsort(numbers)]


def _read_list(path: Path, count: int) -> Array:
    """The count, which may be left out, then a value for each query."""
    values = Rows.parse(without_comments(decode(path.read_bytes()))).values
    values = values[1:] if len(values) and values[0] == count and len(values) > 1 else values
    if len(values) != count:
        raise InputError(f"holds {len(values)} values, but there are {count} queries")
    return values
