"""Showing scans to a describer, and keeping what it says along with what that cost."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from partwhole.arrays import Arrays, merged
from partwhole.io import store
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Describer, Undescribable
from partwhole.settings import Configured, setting
from partwhole.shapes.shape import Shape


@dataclass(frozen=True)
class QueryFilter(Configured):
    section = "scan"

    min_points: int = setting(32, minimum=1)


@dataclass
class Description:
    arrays: Arrays = field(default_factory=dict)  # empty if the scan could not be described
    clock: Clock = field(default_factory=Clock)

    def to_record(self) -> Arrays:
        return self.arrays | {"seconds": np.array(json.dumps(self.clock.spent))}

    @classmethod
    def from_record(cls, record: Arrays) -> "Description":
        clock = Clock()
        clock.spent |= json.loads(str(record.pop("seconds")))
        return cls(record, clock)


def read_scans(rays: Path, mesh: Path) -> Iterator[Shape]:
    """A model's scans as queries: geometry alone, in the pose that the protocol gave it."""
    for scan, record in zip(store.read_each(rays, ["points", "pose"]), store.read_each(mesh, ["faces"])):
        yield Shape(scan["points"], record["faces"]).transformed(scan["pose"])


def read_descriptions(path: Path) -> Iterator[Description]:
    return map(Description.from_record, store.read_each(path))


def describe_scans(describer: Describer, keep: QueryFilter, files: list[Path]) -> Iterator[Description]:
    """`files` are a model's rays and meshes, then its scans' descriptions by each of `describer.needs()`."""
    rays, mesh, *shared = files
    for scan, *earlier in zip(read_scans(rays, mesh), *map(read_descriptions, shared)):
        result = Description()
        for part in earlier:
            for run, seconds in part.clock.spent.items():
                result.clock.spent[run] += seconds
        if len(scan.vertices) >= keep.min_points and all(part.arrays for part in earlier):
            with suppress(Undescribable), result.clock.running():
                result.arrays = describer.describe_query(
                    scan, merged(part.arrays for part in earlier), result.clock
                )
        yield result
