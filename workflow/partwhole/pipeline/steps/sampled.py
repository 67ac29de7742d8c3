"""Reading what `sample_shapes` wrote."""

from functools import partial
from pathlib import Path

from partwhole.arrays import Arrays, under
from partwhole.correspondence.training.trainer import Group
from partwhole.io import store


def read_groups(files: list[Path]) -> list[Group]:
    groups: dict[str, Group] = {}
    for file in files:
        about = store.read(file, ["group", "count", "is_whole"])
        group = groups.setdefault(str(about["group"]), Group([], []))
        whole, *parts = (partial(_record, file, str(number)) for number in range(about["count"]))
        group.wholes.extend([whole] if about["is_whole"] else [])
        group.parts.extend(parts)
    return [group for group in groups.values() if group.wholes]


def _record(file: Path, name: str) -> Arrays:
    return under(name, store.read(file, [name]))
