"""Text files of numbers, parsed a whole file at a time."""

import re
from dataclasses import dataclass

import numpy as np

from partwhole.arrays import Array
from partwhole.errors import InputError


def decode(data: bytes) -> str:
    """The text of a file, with plain newlines and spaces."""
    if b"\0" in data[:256]:
        raise InputError("not plain text; if it is UTF-16, save it as UTF-8")
    text = data.decode("utf-8-sig", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ").rstrip("\0\x1a")


def without_comments(text: str) -> str:
    return re.sub(r"#.*", "", text)


def is_number(word: str) -> bool:
    try:
        float(word)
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
        data = text.replace(",", ".").encode()
        codes = np.frombuffer(b" " + data + b"\n", np.uint8)
        blank = codes <= ord(" ")
        words = np.flatnonzero(blank[:-1] & ~blank[1:])
        ends = np.searchsorted(words, np.flatnonzero(codes == ord("\n")))
        sizes = np.diff(ends, prepend=0)
        try:
            values = np.fromstring(data, sep=" ") if len(words) else np.empty(0)
        except ValueError:
            values = np.empty(0)
        if len(values) != len(words):
            raise InputError(_first_fault(text))
        return cls(values, (ends - sizes)[sizes > 0], sizes[sizes > 0])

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


def _first_fault(text: str) -> str:
    for line in text.splitlines():
        for word in line.split():
            if not is_number(word.replace(",", ".")):
                return f"{word[:30]!r} is not a number, in the line {line.strip()[:60]!r}"
    return "holds control characters among its numbers"
