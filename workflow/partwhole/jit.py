"""How kernels are compiled."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# These let sums vectorise, and unlike full fast-math they keep NaN and infinity meaningful.
REORDER = {"reassoc", "contract", "nsz"}


def kernel(function: Function) -> Function:
    """Compile, with exact IEEE arithmetic, and cache on disk."""
    return _compile(function, fastmath=False)


def vector_kernel(function: Function) -> Function:
    """A kernel whose arithmetic may be reordered for speed."""
    return _compile(function, fastmath=REORDER)


def helper(function: Function) -> Function:
    """Part of a kernel. It may not allocate, which spares it from counting references to arrays."""
    return cast(Function, numba.njit(error_model="numpy", _nrt=False, forceinline=True)(function))


def _compile(function: Function, **options: Any) -> Function:
    # numba notices edits only to a kernel's own file, so the name that it caches under covers the others.
    own = function.__code__.co_filename
    files = sorted(_imported_files(function, {__file__, own}) - {own})
    function.__qualname__ += f"_{sum(map(_checksum, files)):x}"
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function))


def _imported_files(function: Callable[..., Any], files: set[str]) -> set[str]:
    """Add to `files` those of the compiled functions that this one's module imports, and of theirs."""
    for value in list(function.__globals__.values()):
        if numba.extending.is_jitted(value) and (file := value.py_func.__code__.co_filename) not in files:
            files.add(file)
            _imported_files(value.py_func, files)
    return files


@cache
def _checksum(file: str) -> int:
    return zlib.crc32(Path(file).read_bytes())
