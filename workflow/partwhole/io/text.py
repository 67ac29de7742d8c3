"""Text files of numbers. `parse_numbers` reads them all: ragged `Rows` here, and tables.py's columns."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from partwhole.arrays import Array
from partwhole.errors import InputError

BLOCK_BYTES = 1 << 16  # of ragged rows, parsed as one line; the parser's buffers then stay in the cache
# Commas become points, and lines join. The parser would take ASCII's four separator codes for white space.
AS_ONE_LINE = bytes.maketrans(b",\t\n\r\x1c\x1d\x1e\x1f", b".   ????")


def decode(data: bytes) -> str:
    """The text of a file, with plain newlines and spaces."""
    if b"\0" in data[:256]:
        raise InputError("not plain text; if it is UTF-16, save it as UTF-8")
    text = data.decode("utf-8-sig", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ").rstrip("\0\x1a")


def without_comments(text: str) -> str:
    return re.sub(r"#.*", "", text)


def parse_numbers(
    lines: Iterable[bytes], delimiter: str | None = None, columns: list[int] | None = None
) -> Array | None:
    """The chosen columns, or all, as float64 (lines, columns). None if one is missing or not a number.

    Without a `delimiter`, white space parts the numbers.
    """
    try:
        return np.loadtxt(
            lines, delimiter=delimiter, usecols=columns, comments=None, ndmin=2, encoding="utf-8"
        )
    except ValueError:
        return None


def is_number(word: str) -> bool:
    """Whether `parse_numbers` takes it, with either decimal mark."""
    try:
        float(word.replace(",", "."))
    except ValueError:
        return False
    return word.isascii() and "_" not in word


def whole_numbers(values: Array, what: str) -> Array:
    """`values` as int64, refusing any that is not a whole number."""
    if values.dtype.kind == "f":
        bad = (values != np.floor(values)) | (np.abs(values) > 2.0**53)
        if bad.any():
            raise InputError(f"{what} must be a whole number, not {values[bad][0]:g}")
    return values.astype(np.int64)


def ranges(starts: Array, sizes: Array) -> Array:
    """The ranges start..start + size, joined: (R,), (R,) -> (sum of sizes,)."""
    return np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())


@dataclass(frozen=True)
class Rows:
    """The non-blank lines of a text. Row i is `values[starts[i] : starts[i] + sizes[i]]`."""

    values: Array
    starts: Array
    sizes: Array

    @classmethod
    def parse(cls, text: str) -> "Rows":
        """Read numbers parted by white space. A comma can then only be a decimal mark."""
        if "(" in text:  # Microsoft's C library writes -nan(ind)
            text = re.sub(r"(?ai)(?<=nan)\(\w*\)?(?!\S)", "", text)
        data, blocks = text.encode(), [np.empty(0)]
        for line in _long_lines(data):
            if not line.isascii() or (block := parse_numbers([line])) is None:
                raise InputError(_first_fault(text))
            blocks.append(block[0])
        values, sizes = np.concatenate(blocks), _words_per_line(data)
        return cls(values, (np.cumsum(sizes) - sizes)[sizes > 0], sizes[sizes > 0])

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice) -> "Rows":
        return Rows(self.values, self.starts[rows], self.sizes[rows])

    def take(self, offsets: Array | int, counts: Array | int, what: str) -> Array:
        """From each row, `counts` values beginning at `offsets`; all joined into one flat array."""
        counts = np.broadcast_to(counts, len(self))
        short = np.flatnonzero((counts < 0) | (offsets + counts > self.sizes))
        if len(short):
            raise InputError(f"{what} {short[0] + 1} has too few numbers")
        return self.values[ranges(self.starts + offsets, counts)]


def _long_lines(data: bytes) -> Iterator[bytes]:
    """The same words on a few long lines, none of them blank."""
    joined, start = data.translate(AS_ONE_LINE) + b" ", 0
    while start < len(joined):
        end = joined.index(b" ", min(start + BLOCK_BYTES, len(joined) - 1)) + 1
        if not (line := joined[start:end]).isspace():
            yield line
        start = end


def _words_per_line(data: bytes) -> Array:
    codes = np.frombuffer(b" " + data + b"\n", np.uint8)
    blank = codes <= ord(" ")
    word_starts = np.flatnonzero(blank[:-1] & ~blank[1:])
    words_so_far = np.searchsorted(word_starts, np.flatnonzero(codes == ord("\n")))
    return np.diff(words_so_far, prepend=0)


def _first_fault(text: str) -> str:
    for line in text.splitlines():
        for word in line.split():
            if not is_number(word):
                return f"{word[:30]!r} is not a number, in the line {line.strip()[:60]!r}"
    return "holds control characters among its numbers"
