"""Arrays, and records of named arrays."""

from collections.abc import Iterable
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]


def merged(records: Iterable[Arrays]) -> Arrays:
    return {name: array for record in records for name, array in record.items()}


def under(prefix: str, record: Arrays) -> Arrays:
    """The arrays named `prefix/...`, without that prefix."""
    return {
        name.removeprefix(f"{prefix}/"): array
        for name, array in record.items()
        if name.startswith(f"{prefix}/")
    }
