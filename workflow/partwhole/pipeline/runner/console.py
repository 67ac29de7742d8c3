"""What a run prints: its progress, and failures. Snakemake's other messages go only to its log file."""

import logging
import sys
from collections.abc import Callable

from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm

PROGRESS_LINES = 20  # to a pipe or a file, where a bar cannot be redrawn


class Console(logging.Filter):
    def __init__(self, when_idle: Callable[[], None]) -> None:
        """`when_idle` is called if there is nothing to do, for which Snakemake has no hook."""
        super().__init__()
        self._when_idle = when_idle
        self._bar: tqdm | None = None
        self._lines = 0
        self._hushed = False
        for handler in logger.handlers:
            if handler.name == "DefaultStreamHandler":
                handler.addFilter(self)

    def hush(self) -> None:
        self._hushed = True

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def speak(self) -> None:
        self.close()
        self._hushed = False

    def filter(self, record: logging.LogRecord) -> bool:
        if record.msg == NOTHING_TO_BE_DONE_MSG:
            print(record.msg, file=sys.stderr)
            self._when_idle()
            return False
        if not self._hushed:
            return True
        if getattr(record, "event", None) == LogEvent.PROGRESS:
            self._advance(vars(record)["done"], vars(record)["total"])
        elif record.levelno > logging.INFO and self._bar is not None:
            self._bar.clear()
        return record.levelno > logging.INFO

    def _advance(self, done: int, total: int) -> None:
        if sys.stderr.isatty():
            if self._bar is None:
                # Jobs differ too much in length for an estimate of the time left.
                self._bar = tqdm(total=total, bar_format="{l_bar}{bar}| {n} of {total} jobs, {elapsed}")
            self._bar.update(done - self._bar.n)
        elif (lines := PROGRESS_LINES * done // total) > self._lines:
            self._lines = lines
            print(f"{done} of {total} jobs ({done / total:.0%}) done", file=sys.stderr, flush=True)
