"""Fit a method to the whole collection."""

from pathlib import Path

import numpy as np

from partwhole.io import store
from partwhole.methods.contract import Method
from partwhole.pipeline.steps.records import OnDisk


def run(method: Method, targets: list[Path], output: Path) -> None:
    fitted = method.fit(OnDisk(targets))
    for name in method.keeps:
        fitted[name] = np.array([store.read(target, [name])[name] for target in targets])
    store.write(output, fitted)
