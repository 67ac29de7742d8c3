"""Named arrays in HDF5 files. No other module knows HDF5.

A file has one writer and appears whole, so it needs no locks, which many cluster file systems lack.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import ArrayLike

from partwhole.arrays import Arrays
from partwhole.errors import InputError, naming
from partwhole.io.files import replacing

FORMAT_VERSION = 1
# Below this, a compressed data set's own index is larger than the saving. HDF5's headers hold up to 64 KiB.
LARGE_BYTES = 1 << 14

Record = Mapping[str, ArrayLike]


def write(path: Path, arrays: Record, compress: bool = True) -> None:
    """Write one record. A slash in a name makes a group. Arrays that are not compressed load on demand."""
    with _create(path) as file:
        _put(file, arrays, compress)


def write_each(path: Path, records: Iterable[Record]) -> None:
    """Write a sequence of records, such as a model's scans, as the groups 0, 1, 2..."""
    with _create(path) as file:
        for number, arrays in enumerate(records):
            _put(file.create_group(str(number)), arrays, compress=True)


def read(path: Path, names: Iterable[str] | None = None) -> Arrays:
    """The record that `write` wrote, or only the named arrays of it."""
    with _open(path) as file:
        return _get(file, names)


def read_each(path: Path, names: Iterable[str] | None = None) -> Iterator[Arrays]:
    """The records that `write_each` wrote, one at a time."""
    with _open(path) as file:
        for number in range(len(file)):
            yield _get(file[str(number)], names)


@contextmanager
def _create(path: Path) -> Iterator[h5py.File]:
    layout = {"libver": "v110", "alignment_threshold": LARGE_BYTES, "alignment_interval": 64}
    # Through a Python file, so that a full disk is a plain OSError.
    with replacing(path) as temporary, temporary.open("w+b") as raw, h5py.File(raw, "w", **layout) as file:
        file.attrs["partwhole_format"] = FORMAT_VERSION
        yield file


@contextmanager
def _open(path: Path) -> Iterator[h5py.File]:
    with naming(path):
        path.open("rb").close()  # for the system's own words if it is missing
        try:
            with h5py.File(path, "r", locking=False) as file:
                version = file.attrs.get("partwhole_format")
                if version is None:
                    raise InputError("not a partwhole file")
                if version != FORMAT_VERSION:
                    raise InputError(f"has format version {version}; this partwhole reads {FORMAT_VERSION}")
                yield file
        except (OSError, KeyError, RuntimeError):
            # Most likely a scan given in a library's place, which must not be deleted.
            if path.suffix != ".h5" and not h5py.is_hdf5(path):
                raise InputError("not a partwhole file; a library or weights belong here") from None
            raise InputError(
                "damaged, or not a partwhole file; if partwhole made it, delete it and run again"
            ) from None


def _put(group: h5py.Group, arrays: Record, compress: bool) -> None:
    for name, value in arrays.items():
        array = np.asarray(value)
        if array.dtype.kind == "U":
            array = np.char.encode(array)
            array = array.astype(h5py.string_dtype(length=array.itemsize))
        if array.nbytes < LARGE_BYTES:
            compact = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
            compact.set_layout(h5py.h5d.COMPACT)  # kept in the header, which has a checksum
            group.create_dataset(name, data=array, dcpl=compact if array.size else None)
        elif compress and array.ndim:
            rows = max(1, min(len(array), (1 << 20) // array[0].nbytes))
            chunks = (rows, *array.shape[1:])
            group.create_dataset(
                name, data=array, chunks=chunks, shuffle=True, compression="lzf", fletcher32=True
            )
        else:
            group[name] = array


def _get(group: h5py.Group, names: Iterable[str] | None) -> Arrays:
    arrays: Arrays = {}
    for name in group if names is None else names:
        item = group[name]
        if isinstance(item, h5py.Group):
            arrays |= {f"{name}/{inner}": array for inner, array in _get(item, None).items()}
        elif item.dtype.kind == "S":
            arrays[name] = np.asarray(item.asstr()[()], dtype=str)
        elif item.nbytes >= LARGE_BYTES and not item.chunks:
            # Copy-on-write, since numba would compile every kernel again for a read-only array.
            place = item.id.get_offset()
            arrays[name] = np.asarray(np.memmap(item.file.filename, item.dtype, "c", place, item.shape))
        else:
            arrays[name] = np.asarray(item[()])
    return arrays
