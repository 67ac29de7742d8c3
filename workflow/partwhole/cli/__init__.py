"""The command line."""

from partwhole.cli.commands import main

__all__ = ["main"]
