"""The one error that users are meant to see, and the one that methods may raise."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike


class InputError(ValueError):
    """Something the user supplied cannot be used. The message is one line and names the cause."""


class Undescribable(Exception):
    """The scan has too little in it for this method. In a benchmark it ranks at chance."""


@contextmanager
def naming(path: str | PathLike[str]) -> Iterator[None]:
    """Put the file's name before any complaint made while handling it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
