"""The things that a report shows, and their own files."""

from dataclasses import dataclass
from pathlib import Path

from partwhole.io.files import replacing
from partwhole.report.tables import COMPANIONS, Row, write_csv, write_latex


@dataclass(frozen=True)
class Table:
    name: str
    caption: str
    rows: list[Row]

    def columns(self) -> list[str]:
        """Those that have a cell of their own on the page."""
        names = list(self.rows[0])
        return [
            name
            for name in names
            if not any(name == f"{other}{end}" for other in names for end in COMPANIONS)
        ]

    def save(self, folder: Path) -> None:
        write_csv(folder / f"{self.name}.csv", self.rows)
        write_latex(folder / f"{self.name}.tex", self.rows, self.caption)


@dataclass(frozen=True)
class Picture:
    name: str  # of its file, which ends in .svg or .png
    caption: str
    content: bytes

    def save(self, folder: Path) -> None:
        with replacing(folder / self.name) as temporary:
            temporary.write_bytes(self.content)


Exhibit = Table | Picture
