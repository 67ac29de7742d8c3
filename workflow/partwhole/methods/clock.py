"""CPU time per run, where runs share work."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from partwhole.timing import cpu_seconds

EVERY_RUN = "*"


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
        start = cpu_seconds()
        try:
            yield
        finally:
            elapsed = cpu_seconds() - start
            for run, sign in signs.items():
                self.spent[run] += sign * elapsed
