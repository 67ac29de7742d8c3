"""Tables as LaTeX that needs no package, and fits a two-column page.

A narrow table takes one column, and a wider one both. One that is wider or longer still is continued in
further tables. Lengths are in points, for the standard `article` class, whose columns are narrow.
"""

import re
import textwrap
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

COLUMN_WIDTH, PAGE_WIDTH = 220, 450
MAX_LINES = 48  # of a table, so that it fits the page's height
GAP = 3  # on each side of a cell
STYLE = rf"\centering\fontsize{{8}}{{10}}\selectfont\setlength{{\tabcolsep}}{{{GAP}pt}}"
MAX_HEADING, MAX_TEXT = 7, 26  # letters on a line; more are wrapped
# No letter of Computer Modern at 8 points is wider than its kind's figure.
NARROW, WIDE = set(" .,:;'!()[]ijlft"), set("mwMW%&#@+<=>")
NARROW_WIDTH, DIGIT_WIDTH, SMALL_WIDTH, CAPITAL_WIDTH, WIDE_WIDTH = 3.4, 4.3, 4.8, 6.7, 8.8

ESCAPES = (
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[*-`'\""}  # these would join a line break, or one another
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"\N{EN DASH}": "{--}", "\N{EM DASH}": "{---}"}
    | {
        letter: rf"{{\{name}}}"
        for letter, name in zip("ßæÆœŒøØłŁ", ["ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L"])
    }
)
# Unicode's combining marks, and LaTeX's commands for them
ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc")
)

Cell = list[str]  # its lines


@dataclass(frozen=True)
class Column:
    heading: str
    cells: list[str]  # a line break starts a second line
    is_text: bool

    def wrapped(self) -> list[Cell]:
        """The heading, then the cells."""
        if self.is_text:
            cells = [_wrap(cell, MAX_TEXT) for cell in self.cells]
        else:
            cells = [cell.split("\n") for cell in self.cells]
        words = textwrap.wrap(self.heading, MAX_HEADING, break_long_words=False) or [""]
        return [[line for word in words for line in _wrap(word, MAX_TEXT)], *cells]

    def width(self) -> float:
        return 2 * GAP + max(_width(line) for cell in self.wrapped() for line in cell)


def latex_tables(columns: list[Column], caption: str) -> str:
    tables: list[str] = []
    for block in _blocks(columns):
        head, *body = (list(row) for row in zip(*(column.wrapped() for column in block)))
        for rows in _pages(head, body):
            tables.append(_table(block, head, rows, f"{caption} (continued)" if tables else caption))
    return "\n".join(tables)


def escape(text: str) -> str:
    return "".join(map(_escaped_letter, _settable(text)))


def _blocks(columns: list[Column]) -> Iterator[list[Column]]:
    """As many columns as fit the page. Each block repeats those of text, which name the rows."""
    names = [column for column in columns if column.is_text]
    block = list(names)
    for column in (column for column in columns if not column.is_text):
        if len(block) > len(names) and sum(each.width() for each in [*block, column]) > PAGE_WIDTH:
            yield block
            block = list(names)
        block.append(column)
    yield block


def _pages(head: list[Cell], body: list[list[Cell]]) -> Iterator[list[list[Cell]]]:
    page: list[list[Cell]] = []
    for row in body:
        if page and sum(max(map(len, each)) for each in [head, *page, row]) > MAX_LINES:
            yield page
            page = []
        page.append(row)
    yield page


def _table(columns: list[Column], head: list[Cell], rows: list[list[Cell]], caption: str) -> str:
    kind = "table" if sum(column.width() for column in columns) <= COLUMN_WIDTH else "table*"
    alignment = "".join("l" if column.is_text else "r" for column in columns)
    lines = [
        rf"\begin{{{kind}}}[tp]",
        rf"\caption{{{escape(caption)}}}",
        STYLE,
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        *_lines(head),
        r"\hline",
        *(line for row in rows for line in _lines(row)),
        r"\hline",
        r"\end{tabular}",
        rf"\end{{{kind}}}",
    ]
    return "\n".join(lines) + "\n"


def _lines(row: list[Cell]) -> Iterator[str]:
    for number in range(max(map(len, row))):
        yield " & ".join(escape(cell[number]) if number < len(cell) else "" for cell in row) + r" \\"


def _wrap(text: str, letters: int) -> Cell:
    return textwrap.wrap(_settable(text), letters) or [""]


def _settable(text: str) -> str:
    """With its code in place of each letter that the standard fonts lack, since that would stop pdfLaTeX."""

    def has_glyph(letter: str) -> bool:
        base, *marks = list(unicodedata.normalize("NFD", letter))
        return letter in ESCAPES or (base.isascii() and base.isalpha() and set(marks) <= ACCENTS.keys())

    text = re.sub(r"[\x00-\x1f\x7f]", " ", unicodedata.normalize("NFC", text))
    return "".join(c if c.isascii() or has_glyph(c) else f"[U+{ord(c):04X}]" for c in text)


def _escaped_letter(letter: str) -> str:
    base, *marks = list(unicodedata.normalize("NFD", letter))
    result = ESCAPES.get(base, base)
    for mark in marks:
        result = rf"\{ACCENTS[mark]}{{{result}}}"
    return result


def _width(line: str) -> float:
    def of_letter(letter: str) -> float:
        if letter in NARROW:
            return NARROW_WIDTH
        if letter in WIDE or not letter.isascii():
            return WIDE_WIDTH
        if letter.isdigit():
            return DIGIT_WIDTH
        return SMALL_WIDTH if letter.islower() else CAPITAL_WIDTH

    return sum(map(of_letter, line))
