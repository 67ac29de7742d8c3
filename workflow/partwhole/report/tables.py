"""Result tables as CSV and LaTeX."""

import csv
import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from partwhole.io.files import replacing

Row = dict[str, Any]
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
TEXT_COLUMNS = {"method", "run", "mode", "kind", "whole", "part"}
# Columns named so belong with the one before, and are shown in its cell.
COMPANIONS = ("_published", "_low", "_high")
LATEX_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[*-`'\""}  # these would join a line break, or one another
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | dict.fromkeys(map(chr, range(32)), " ")
)


def write_csv(path: Path, rows: Sequence[Row]) -> None:
    """NaN is left blank. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows(map(_cell, line) for line in (rows[0], *(row.values() for row in rows)))


def write_latex(path: Path, rows: Sequence[Row], caption: str) -> None:
    """A `table` that needs no package."""
    alignment = "".join("l" if isinstance(value, str) else "r" for value in rows[0].values())
    cells = [list(rows[0]), *([shown(value, name) for name, value in row.items()] for row in rows)]
    head, *body = (" & ".join(cell.translate(LATEX_ESCAPES) for cell in line) + r" \\" for line in cells)
    lines = [
        r"\begin{table}",
        rf"\caption{{{caption.translate(LATEX_ESCAPES)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
    ]
    lines += [r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", r"\end{table}", ""]
    with replacing(path) as temporary:
        temporary.write_text("\n".join(lines), "utf-8")


def read_csv(path: Path) -> list[Row]:
    """One of our own tables, with its numbers as numbers."""
    with path.open(encoding="utf-8", newline="") as file:
        return [{name: _value(name, cell) for name, cell in row.items()} for row in csv.DictReader(file)]


def shown(value: object, column: str) -> str:
    """A cell for people, with as many digits as its column deserves."""
    if not isinstance(value, float):
        return str(value)
    if math.isnan(value):
        return "\N{EN DASH}"
    if column == "p":
        return "<0.001" if value < 0.001 else f"{value:.3f}"
    digits = 1 if "MQR" in column or "_ms" in column else 2 if column.startswith(("error", "seconds")) else 3
    return f"{value:.{digits}f}"


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.6g}"
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS) else value


def _value(column: str, cell: str) -> str | float:
    if column not in TEXT_COLUMNS:
        with suppress(ValueError):
            return float(cell or "nan")
    return cell
