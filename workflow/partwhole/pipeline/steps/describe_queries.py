"""Describe a model's scans."""

from pathlib import Path

from partwhole.io import store
from partwhole.methods.contract import Describer
from partwhole.pipeline.steps.queries import QueryFilter, describe_scans


def run(describer: Describer, keep: QueryFilter, scans: list[Path], output: Path) -> None:
    store.write_each(
        output, (description.to_record() for description in describe_scans(describer, keep, scans))
    )
