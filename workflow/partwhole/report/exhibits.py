"""The things that a report shows, and their own files."""

from dataclasses import dataclass
from pathlib import Path

from partwhole.io.files import replacing
from partwhole.report.latex import Column, latex_tables
from partwhole.report.tables import HEADINGS, Row, shown, without_blank_variant, write_csv

# Columns named so belong with the one before, and are shown in its cell.
COMPANIONS = ("_published", "_low", "_high")


@dataclass(frozen=True)
class Table:
    name: str
    caption: str
    rows: list[Row]

    def columns(self) -> dict[str, str]:
        """The heading of each column that has a cell of its own, on the page and in LaTeX."""
        names = list(without_blank_variant(self.rows)[0])
        companions = {f"{name}{end}" for name in names for end in COMPANIONS}
        return {name: HEADINGS.get(name, name) for name in names if name not in companions}

    @staticmethod
    def aside(row: Row, name: str) -> str:
        """What a cell's companions add to it."""
        if f"{name}_low" in row:
            return f"{shown(row[f'{name}_low'], name)} to {shown(row[f'{name}_high'], name)}"
        return f"({shown(row[f'{name}_published'], name)})" if f"{name}_published" in row else ""

    def save(self, folder: Path) -> None:
        write_csv(folder / f"{self.name}.csv", self.rows)
        columns = [self._latex_column(name, heading) for name, heading in self.columns().items()]
        with replacing(folder / f"{self.name}.tex") as temporary:
            temporary.write_text(latex_tables(columns, self.caption), "ascii")

    def _latex_column(self, name: str, heading: str) -> Column:
        # An interval is too wide to stand beside its figure.
        gap = "\n" if f"{name}_low" in self.rows[0] else " "
        cells = [f"{shown(row[name], name)}{gap}{self.aside(row, name)}".rstrip() for row in self.rows]
        return Column(heading, cells, is_text=isinstance(self.rows[0][name], str))


@dataclass(frozen=True)
class Picture:
    name: str  # of its file, which ends in .svg or .png
    caption: str
    content: bytes

    def save(self, folder: Path) -> None:
        with replacing(folder / self.name) as temporary:
            temporary.write_bytes(self.content)


Exhibit = Table | Picture
