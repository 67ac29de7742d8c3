"""CPU time, without what a process pays only once: compiling kernels and loading indices."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event


class _Preparation(event.Listener):  # type: ignore[misc]
    """Adds up the time between starts and ends, which may be nested."""

    seconds = 0.0
    depth = 0

    def on_start(self, _: object = None) -> None:
        if self.depth == 0:
            self.seconds -= time.process_time()
        self.depth += 1

    def on_end(self, _: object = None) -> None:
        self.depth -= 1
        if self.depth == 0:
            self.seconds += time.process_time()


_preparation = _Preparation()
event.register("numba:compiler_lock", _preparation)


def cpu_seconds() -> float:
    return time.process_time() - _preparation.seconds


@contextmanager
def not_counted() -> Iterator[None]:
    _preparation.on_start()
    try:
        yield
    finally:
        _preparation.on_end()
