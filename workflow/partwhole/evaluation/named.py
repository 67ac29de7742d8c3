"""Matrices whose rows and columns have names, as pandas, R and spreadsheets save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Self

import numpy as np

from partwhole.arrays import Array
from partwhole.errors import InputError
from partwhole.io.tables import Table
from partwhole.io.text import is_number


@dataclass(frozen=True)
class Axis:
    """The rows that a matrix must have, or its columns."""

    size: int
    places: dict[str, int] = field(default_factory=dict)  # by every name that one of them goes by

    @classmethod
    def named(cls, names: Sequence[Iterable[str]]) -> Self:
        """From each one's ids and paths. A file's own name serves too, unless two have it."""
        spellings = [
            {
                spelling
                for name in each
                for spelling in (name, PurePosixPath(name).name, PurePosixPath(name).stem)
            }
            for each in names
        ]
        uses = Counter(name for each in spellings for name in each)
        places = {name: place for place, each in enumerate(spellings) for name in each if uses[name] == 1}
        return cls(len(names), places)

    def order(self, names: list[str], what: str) -> Array:
        """Where among `names` each of ours is (size,)."""
        places = self._places_of(names, what)
        counts = np.bincount(places, minlength=self.size)
        if counts.max() > 1:
            raise InputError(f"has the {what} {names[places.index(int(counts.argmax()))]!r} twice")
        if counts.min() == 0 or len(names) != self.size:
            lacking = [name for name, place in self.places.items() if not counts[place]]
            example = f"; {min(lacking)!r} is missing" if lacking else ""
            raise InputError(f"has {len(names)} {what}s, but needs {self.size}{example}")
        return np.argsort(places)

    def _places_of(self, names: list[str], what: str) -> list[int]:
        known = [self.places[name] for name in names if name in self.places]
        numbered = _numbering(names)
        if len(known) == len(names):
            if numbered not in (None, known) and all(map(str.isdecimal, names)):
                raise InputError(f"its {what}s' numbers could be positions or files' names; use the ids")
            return known
        if numbered is not None and (not known or all(map(str.isdecimal, names))):
            if names == sorted(names) and numbered != sorted(numbered) and not names[0].isdecimal():
                raise InputError(
                    f"its {what}s are in the order of their names, not of their numbers; use the ids"
                )
            return numbered
        if not self.places:
            return list(range(len(names)))
        unknown = next(name for name in names if name not in self.places)
        raise InputError(
            f"has an unknown {what} {unknown[:80]!r}; use the ids in queries.csv and targets.csv"
        )


def parse_matrix(text: str, rows: Axis, columns: Axis) -> Array:
    """The numbers, with any named rows and columns put in order."""
    table = Table.parse(text, min_columns=1)
    lines = [line for line in text.splitlines() if line.strip(" \t,;|") and not line.startswith(("#", "//"))]
    delimiter = table.delimiter or ("\t" if "\t" in lines[-1].strip() else " ")

    def cells(line: str) -> list[str]:
        line = (line.strip() if delimiter == " " else line).rstrip(f" {delimiter}")
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]

    first, last = cells(lines[0]), cells(lines[-1])
    has_index = not _is_value(last[0]) or (len(last) == columns.size + 1 and last[0].isdecimal())
    width = len(last) - has_index
    heading = first[-width:] if len(first) in (width, len(last)) else []
    has_heading = bool(heading) and (
        not any(map(_is_value, heading))
        or (len(lines) == rows.size + 1 and (first[0] == "" or all(map(str.isdecimal, heading))))
    )
    if not (has_index or has_heading):
        return table.read()

    body, index = lines[has_heading:], []
    if has_index:
        for number, (name, *values) in enumerate(map(cells, body)):
            index.append(name)
            body[number] = ";".join(values)
    matrix = Table.parse("\n".join(body), min_columns=1).read()
    if matrix.shape != (len(body), width):
        raise InputError("row 1 is not a row of numbers")
    if has_heading and heading[0] in rows.places and heading[0] not in columns.places:
        raise InputError("the matrix looks transposed: it needs a row for each query")
    matrix = matrix[:, columns.order(heading, "column")] if has_heading else matrix
    return matrix[rows.order(index, "row")] if has_index else matrix


def _is_value(cell: str) -> bool:
    return is_number(cell.replace(",", "."))


def _numbering(names: list[str]) -> list[int] | None:
    """The places, if the names only count from 0 or from 1, such as `0, 1, 2` or `scan_2, scan_1`."""
    parts = [found.groups() for name in names if (found := re.fullmatch(r"(\D*)(\d{1,9})", name))]
    if len(parts) < len(names) or len({prefix for prefix, _ in parts}) > 1:
        return None
    numbers = [int(number) for _, number in parts]
    start = min(numbers)
    is_count = start <= 1 and sorted(numbers) == list(range(start, start + len(numbers)))
    return [number - start for number in numbers] if is_count else None
