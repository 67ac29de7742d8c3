"""Turning cache files back into the things that were stored."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from partwhole import store
from partwhole.arrays import Arrays
from partwhole.shapes.shape import Shape


def read_model(path: Path) -> Shape:
    return Shape(**store.read(path, ["vertices", "faces"]))


def merged(records: Iterable[Arrays]) -> Arrays:
    return {name: array for record in records for name, array in record.items()}


class OnDisk(Sequence[Arrays]):
    """Records that are read when asked for, so that a collection need not fit in memory."""

    def __init__(self, paths: list[Path]) -> None:
        self.paths = paths

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, index: Any) -> Any:
        return OnDisk(self.paths[index]) if isinstance(index, slice) else store.read(self.paths[index])
