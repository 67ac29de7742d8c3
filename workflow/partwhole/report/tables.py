"""Result tables as CSV, and their cells as people read them."""

import csv
import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from partwhole.io.files import replacing

Row = dict[str, Any]
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
TEXT_COLUMNS = {"variant", "method", "run", "mode", "kind", "whole", "part"}
COUNT_COLUMNS = {"pairs"}
SMALLEST_P = 0.001
HEADINGS = {
    "source_first": "Source first",
    "query_ms": "ms",
    "unanswered": "At chance",
    **{name: name.capitalize() for name in (*TEXT_COLUMNS, "class", "error", "pairs", "seconds")},
}


def write_csv(path: Path, rows: Sequence[Row], columns: Sequence[str] = ()) -> None:
    """NaN is left blank. Text that a spreadsheet would run as a formula gets a leading apostrophe.

    `columns` are needed only where there may be no rows.
    """
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_cell, columns or rows[0]))
        writer.writerows(map(_cell, row.values()) for row in rows)


def read_csv(path: Path) -> list[Row]:
    """One of our own tables, with its numbers as numbers."""
    with path.open(encoding="utf-8", newline="") as file:
        return [{name: _value(name, cell) for name, cell in row.items()} for row in csv.DictReader(file)]


def without_blank_variant(rows: list[Row]) -> list[Row]:
    """For people: the column `variant` comes first, or goes if there are only the main settings."""
    if any(row.get("variant") for row in rows):
        return [{"variant": row["variant"]} | row for row in rows]
    return [{name: cell for name, cell in row.items() if name != "variant"} for row in rows]


def shown(value: object, column: str, missing: str = "\N{EN DASH}") -> str:
    """A cell for people, with as many digits as its column deserves."""
    if not isinstance(value, float):
        return str(value)
    if math.isnan(value):
        return missing
    if (column == "p" or column.startswith("p against")) and value < SMALLEST_P:
        return f"<{SMALLEST_P}"
    if "MQR" in column or "_ms" in column:
        return f"{value:.1f}"
    return f"{value:.2f}" if column.startswith(("error", "seconds")) else f"{value:.3f}"


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.6g}"
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS) else value


def _value(column: str, cell: str) -> str | float:
    if column not in TEXT_COLUMNS:
        with suppress(ValueError):
            return int(cell) if column in COUNT_COLUMNS else float(cell or "nan")
    return cell
