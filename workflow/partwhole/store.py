"""Named arrays in HDF5 files. No other module knows HDF5.

A file has one writer and appears whole, so it needs no locks, which many cluster file systems lack.
"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import ArrayLike

from partwhole.arrays import Arrays
from partwhole.errors import InputError, naming
from partwhole.files import replacing

FORMAT_VERSION = 1
# Below this, a compressed data set's own index is larger than the saving.
MIN_COMPRESSED_BYTES = 1 << 14

Record = Mapping[str, ArrayLike]


def write(path: Path, arrays: Record) -> None:
    """Write one record. A slash in a name makes a group."""
    with replacing(path) as temporary, _create(temporary) as file:
        _put(file, arrays)


def write_each(path: Path, records: Iterable[Record]) -> None:
    """Write a sequence of records, such as a model's scans, as the groups 0, 1, 2..."""
    with replacing(path) as temporary, _create(temporary) as file:
        for number, arrays in enumerate(records):
            _put(file.create_group(str(number)), arrays)


def read(path: Path, names: Iterable[str] | None = None) -> Arrays:
    """The record that `write` wrote, or only the named arrays of it."""
    with naming(path), _open(path) as file:
        return _get(file, names)


def read_each(path: Path, names: Iterable[str] | None = None) -> Iterator[Arrays]:
    """The records that `write_each` wrote, one at a time."""
    with naming(path), _open(path) as file:
        for number in range(len(file)):
            yield _get(file[str(number)], names)


def _create(path: Path) -> h5py.File:
    file = h5py.File(path, "w", locking=False, libver="v110")
    file.attrs["partwhole_format"] = FORMAT_VERSION
    return file


def _open(path: Path) -> h5py.File:
    file = h5py.File(path, "r", locking=False)
    version = file.attrs.get("partwhole_format")
    if version != FORMAT_VERSION:
        file.close()
        if version is None:
            raise InputError("not a partwhole file")
        raise InputError(f"has format version {version}; this partwhole reads {FORMAT_VERSION}")
    return file


def _put(group: h5py.Group, arrays: Record) -> None:
    for name, value in arrays.items():
        array = np.asarray(value)
        if array.dtype.kind == "U":
            group.create_dataset(name, data=array.astype(object), dtype=h5py.string_dtype())
        elif array.nbytes < MIN_COMPRESSED_BYTES:
            group[name] = array
        else:
            rows = max(1, min(len(array), (1 << 20) // array[0].nbytes))
            chunks = (rows, *array.shape[1:])
            group.create_dataset(
                name, data=array, chunks=chunks, shuffle=True, compression="lzf", fletcher32=True
            )


def _get(group: h5py.Group, names: Iterable[str] | None) -> Arrays:
    arrays: Arrays = {}
    for name in group if names is None else names:
        item = group[name]
        if isinstance(item, h5py.Group):
            arrays |= {f"{name}/{inner}": array for inner, array in _get(item, None).items()}
        elif item.dtype.kind == "O":
            arrays[name] = np.asarray(item.asstr()[()], dtype=str)
        else:
            arrays[name] = np.asarray(item[()])
    return arrays
