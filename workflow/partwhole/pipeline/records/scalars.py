"""The store keeps every value as an array."""

from typing import Any

from partwhole.arrays import Arrays


def with_scalars(record: Arrays) -> dict[str, Any]:
    """The record, with single numbers and strings as Python's own again."""
    return {name: array if array.ndim else array.item() for name, array in record.items()}
