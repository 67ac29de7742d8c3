"""CPU time per run, where runs share work."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event

EVERY_RUN = "*"


class _Compiling(event.Listener):  # type: ignore[misc]
    """Adds up the time spent compiling and loading kernels, which is no part of a query's cost."""

    seconds = 0.0
    depth = 0

    def on_start(self, _: object) -> None:
        self.seconds -= 0 if self.depth else time.process_time()
        self.depth += 1

    def on_end(self, _: object) -> None:
        self.depth -= 1
        self.seconds += 0 if self.depth else time.process_time()


_compiling = _Compiling()
event.register("numba:compiler_lock", _compiling)


def _now() -> float:
    return time.process_time() - _compiling.seconds


class Clock:
    """`spent` holds the seconds of shared work under EVERY_RUN, and under each run the seconds on top."""

    def __init__(self) -> None:
        self.spent: dict[str, float] = defaultdict(float)

    @contextmanager
    def running(self) -> Iterator[None]:
        yield from self._charge({EVERY_RUN: 1})

    @contextmanager
    def only(self, *runs: str) -> Iterator[None]:
        """Mark work that only these runs need. Such blocks must not be nested."""
        yield from self._charge({EVERY_RUN: -1} | dict.fromkeys(runs, 1))

    def seconds(self, run: str) -> float:
        return self.spent[EVERY_RUN] + self.spent[run]

    def _charge(self, signs: dict[str, int]) -> Iterator[None]:
        start = _now()
        try:
            yield
        finally:
            elapsed = _now() - start
            for run, sign in signs.items():
                self.spent[run] += sign * elapsed
