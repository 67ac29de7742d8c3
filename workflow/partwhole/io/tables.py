"""Tables of numbers as scanners, scripts and spreadsheets save them."""

import io
import re
import unicodedata
from dataclasses import dataclass

from partwhole.arrays import Array
from partwhole.errors import InputError
from partwhole.io.text import is_number, parse_numbers, without_comments

# Titles and column names come before the numbers; a file with more lines than this is something else.
MAX_HEADER_LINES = 200


@dataclass(frozen=True)
class Table:
    header: list[str]  # the lines above the first row of numbers
    first_row: list[str]
    body: str
    delimiter: str | None

    @classmethod
    def parse(cls, text: str, min_columns: int) -> "Table":
        """Find the first row with `min_columns` numbers, and how its fields are parted."""
        text = _plain(text)
        header: list[str] = []
        for found in re.finditer(r".+", text):
            line, delimiter = found[0], _delimiter(found[0])
            fields = [field.strip() for field in line.split(delimiter) if field.strip()]
            numbers = sum(map(is_number, fields))
            if numbers >= min_columns and numbers > len(fields) / 2 and not _is_comment(line):
                body = _tidy(text[found.start() :], delimiter)
                first = re.split(r"[#\n]", body[: len(line)], maxsplit=1)[0]
                table = cls(header, first.split(delimiter), body, delimiter)
                table._check_header()
                return table
            if fields:
                header.append(line.strip())
            if len(header) == MAX_HEADER_LINES:
                break
        raise InputError(f"holds no row of {min_columns} or more numbers")

    def _check_header(self) -> None:
        """A first row with one bad cell must not pass for column names."""
        if self.header and not _is_comment(self.header[-1]):
            cells = self.header[-1].split(self.delimiter)
            bad = [cell for cell in cells if not is_number(cell)]
            if len(cells) == len(self.first_row) > 2 * len(bad) > 0:
                raise InputError(f"row 1: {bad[0][:30]!r} is not a number")

    def names(self) -> list[str]:
        """The last line of the header, as lower-case column names."""
        line = self.header[-1].lstrip("#/ ").lower() if self.header else ""
        line = re.sub(r" ?[(\[].*?[)\]]", "", line)  # units
        return [name.strip() for name in line.split(self.delimiter or ("\t" if "\t" in line else None))]

    def read(self, columns: list[int] | None = None) -> Array:
        """The chosen columns, or all of them, as float64 (rows, columns)."""
        body = re.sub(r"//.*", "", self.body) if "//" in self.body else self.body
        body = without_comments(body) if "#" in body else body
        lines = io.BytesIO(body.encode())  # a StringIO would take four bytes a letter
        values = parse_numbers(lines, self.delimiter, columns)
        if values is None:
            raise InputError(self._first_fault(body, columns))
        return values

    def _first_fault(self, body: str, columns: list[int] | None) -> str:
        lines = filter(str.strip, body.split("\n"))
        for number, line in enumerate(lines, 1):
            fields = line.split(self.delimiter)
            if len(fields) <= max(columns) if columns else len(fields) != len(self.first_row):
                return f"row {number} has {len(fields)} values, but row 1 has {len(self.first_row)}"
            for column in columns or range(len(fields)):
                if not is_number(fields[column].strip()):
                    return f"row {number}, column {column + 1}: {fields[column][:30]!r} is not a number"
        return "is not a table of numbers"


def _plain(text: str) -> str:
    """Without a spreadsheet's quotes and typography."""
    if '"' in text:
        text = re.sub(r'"([^"\n]*)"', lambda quoted: _unquote(quoted[1]), text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")
    if "#" in text and (cell := re.search(r"#(N/A|DIV/0!|VALUE!|REF!|NUM!|NAME\?)", text)):
        raise InputError(f"holds the spreadsheet error {cell[0]}")
    return text


def _tidy(body: str, delimiter: str | None) -> str:
    """With decimal points, and without empty cells at the ends of its rows."""
    body = body if delimiter == "," else body.replace(",", ".")
    return re.sub(rf"[ \t{delimiter}]+(?=\n|\Z)", "", body) if delimiter else body


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "//"))


def _unquote(field: str) -> str:
    return field.replace(",", ".") if is_number(field) else field.replace(",", " ")


def _delimiter(line: str) -> str | None:
    """None stands for white space. Where commas do not part the fields, they are decimal marks."""
    for mark in ";|":
        if mark in line:
            return mark
    fields = line.split(",")
    spaced_numbers = any(len(words := field.split()) > 1 and is_number(words[0]) for field in fields)
    return "," if len(fields) > 1 and not spaced_numbers else None
