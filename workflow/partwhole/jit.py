"""How kernels are compiled."""

import fcntl
import os
import tempfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding as llvm
from numba.core.codegen import get_host_cpu_features
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import is_jitted, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# These let sums vectorise, and unlike full fast-math they keep NaN and infinity meaningful.
REORDER = {"reassoc", "contract", "nsz"}

_helpers: set[Callable[..., Any]] = set()


def kernel(function: Function) -> Function:
    """Compile, with exact IEEE arithmetic, and cache on disk."""
    return _compile(function, fastmath=False)


def vector_kernel(function: Function) -> Function:
    """A kernel whose arithmetic may be reordered for speed."""
    return _compile(function, fastmath=REORDER)


def helper(function: Function) -> Function:
    """Part of a kernel. It may not allocate, which spares it from counting references to arrays.

    It takes on each caller's arithmetic. Under `njit` it would keep that of whichever was compiled first,
    and results would depend on the order of jobs.
    """
    return _register(function)


def exact_helper(function: Function) -> Function:
    """A helper whose arithmetic is not reordered, even in a `vector_kernel`."""
    return _register(function, fastmath=False)


def _register(function: Function, **options: Any) -> Function:
    _helpers.add(function)
    register = register_jitable(error_model="numpy", _nrt=False, forceinline=True, **options)
    return cast(Function, register(function))


def _compile(function: Function, **options: Any) -> Function:
    # numba notices edits only to a kernel's own file, so the name that it caches under covers the others.
    own = function.__code__.co_filename
    files = sorted(_imported_files(function, {__file__, own}) - {own})
    function.__qualname__ += f"_{sum(map(_checksum, files)):x}_{_processor_kind():x}"
    compiler = numba.njit(cache=True, nogil=True, no_cfunc_wrapper=True, error_model="numpy", **options)
    try:
        dispatcher = compiler(function)
    except RuntimeError:  # numba can write neither beside the source nor in the home folder
        numba.config.CACHE_DIR = _private_temporary_folder()
        dispatcher = compiler(function)
    _take_turns(dispatcher, Path(dispatcher.stats.cache_path, f"{Path(own).stem}.{function.__name__}.lock"))
    return cast(Function, dispatcher)


@cache
def _processor_kind() -> int:
    """Each kind gets cache files of its own. In shared ones, nodes that save at once swap their code."""
    name = numba.config.CPU_NAME or llvm.get_host_cpu_name()
    features = numba.config.CPU_FEATURES
    return zlib.crc32(f"{name} {get_host_cpu_features() if features is None else features}".encode())


def _private_temporary_folder() -> str:
    """The same from run to run, unless someone else could write there: what is cached gets executed."""
    folder = Path(tempfile.gettempdir(), f"partwhole-kernels-{os.getuid()}")
    with suppress(FileExistsError):
        folder.mkdir(mode=0o700)
    status = folder.lstat()
    is_private = status.st_uid == os.getuid() and not status.st_mode & 0o077
    return str(folder) if is_private else tempfile.mkdtemp(prefix="partwhole-kernels-")


def _take_turns(dispatcher: Any, lock: Path) -> None:
    """Let one process compile a kernel, while others that need it wait and then load it."""
    load_or_compile = dispatcher.compile

    def in_turn(signature: Any) -> Any:
        # numba's own lock comes first, or two threads could each hold one and wait for the other.
        with global_compiler_lock, ExitStack() as held:
            with suppress(OSError):  # some cluster file systems have no locks
                fcntl.flock(held.enter_context(lock.open("a")), fcntl.LOCK_EX)
            return load_or_compile(signature)

    dispatcher.compile = in_turn


def _imported_files(function: Callable[..., Any], files: set[str]) -> set[str]:
    """Add to `files` those of the compiled functions that this one's module imports, and of theirs."""
    for value in list(function.__globals__.values()):
        if is_jitted(value):
            imported = value.py_func
        elif isinstance(value, FunctionType) and value in _helpers:
            imported = value
        else:
            continue
        if (file := imported.__code__.co_filename) not in files:
            files.add(file)
            _imported_files(imported, files)
    return files


@cache
def _checksum(file: str) -> int:
    return zlib.crc32(Path(file).read_bytes())
