"""What describers say of models and scans, along with what that cost."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.io import store
from partwhole.methods.clock import Clock
from partwhole.methods.registry import Descriptions


@dataclass
class QueryDescription:
    arrays: Arrays = field(default_factory=dict)  # empty if the scan could not be described
    clock: Clock = field(default_factory=Clock)


def write_descriptions(path: Path, descriptions: Iterable[QueryDescription]) -> None:
    records = (each.arrays | {"seconds": np.array(json.dumps(each.clock.spent))} for each in descriptions)
    store.write_each(path, records)


def read_descriptions(path: Path) -> Iterator[QueryDescription]:
    for record in store.read_each(path):
        clock = Clock()
        clock.spent |= json.loads(str(record.pop("seconds")))
        yield QueryDescription(record, clock)


class TargetFiles(Descriptions):
    """Descriptions that are read when asked for, so that a collection need not fit in memory."""

    def __init__(self, paths: list[Path]) -> None:
        self.paths = paths

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, index: Any) -> Any:
        return TargetFiles(self.paths[index]) if isinstance(index, slice) else store.read(self.paths[index])

    def column(self, name: str) -> Array:
        return np.array([store.read(path, [name])[name] for path in self.paths])
