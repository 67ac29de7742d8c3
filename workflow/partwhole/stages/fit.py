"""Fit a method to the whole collection."""

from pathlib import Path

from partwhole import store
from partwhole.methods.contract import Method
from partwhole.stages.records import OnDisk


def run(method: Method, targets: list[Path], output: Path) -> None:
    store.write(output, method.fit(OnDisk(targets)))
