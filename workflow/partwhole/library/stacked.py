"""Many records as a few long arrays, so that opening a library costs the same whatever its size."""

import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from partwhole.arrays import Array, Arrays, under
from partwhole.methods.registry import Descriptions


def stack(records: Iterable[Arrays], scratch: Path) -> Arrays:
    """For each name, its `values/name` end to end and its `shapes/name`. Values wait in `scratch`."""
    shapes: dict[str, list[tuple[int, ...]]] = defaultdict(list)
    files: dict[str, tuple[Path, np.dtype[Any]]] = {}
    for record in records:
        for name, array in record.items():
            path, dtype = files.setdefault(name, (scratch / str(len(files)), array.dtype))
            with path.open("ab") as file:
                file.write(array.astype(dtype, casting="same_kind", copy=False).tobytes())
            shapes[name].append(array.shape)
    stacked = {f"shapes/{name}": np.array(values, np.int64) for name, values in shapes.items()}
    for name, (path, dtype) in files.items():
        stacked[f"values/{name}"] = np.memmap(path, dtype, "c") if path.stat().st_size else np.empty(0, dtype)
    return stacked


class Stacked(Descriptions):
    """The records that `stack` joined, without copying them."""

    def __init__(self, stacked: Arrays, group: str = "") -> None:
        """`group`, such as "/description", picks the names that begin so."""
        self.values, self.shapes = under(f"values{group}", stacked), under(f"shapes{group}", stacked)
        self.starts = {
            name: np.append(0, shapes.prod(axis=1).cumsum()) for name, shapes in self.shapes.items()
        }

    def __len__(self) -> int:
        return len(next(iter(self.shapes.values())))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        index = range(len(self))[index]
        return {
            name: np.asarray(
                self.values[name][self.starts[name][index] :][: math.prod(shapes[index])]
            ).reshape(shapes[index])
            for name, shapes in self.shapes.items()
        }

    def column(self, name: str) -> Array:
        return self.values[name].reshape(len(self), *self.shapes[name][0])
