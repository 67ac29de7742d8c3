"""The report: one HTML file that needs nothing else."""

import base64
import platform
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import jinja2
import yaml

from partwhole.report.exhibits import Exhibit, Picture, Table
from partwhole.report.retrieval import Protocol, across_protocols
from partwhole.report.scanning import Example, entropy_sphere, scan_stages
from partwhole.report.tables import shown
from partwhole.settings import Config

PACKAGES = (
    "partwhole",
    "snakemake",
    "numpy",
    "scipy",
    "numba",
    "h5py",
    "faiss-cpu",
    "open3d-cpu",
    "open3d",
    "torch",
)


@dataclass(frozen=True)
class Results:
    config: Config
    protocols: list[Protocol]
    examples: list[Example]  # one of each class
    matching: list[Exhibit]  # empty if correspondence was not run
    skipped: list[str]


def render_page(results: Results) -> tuple[str, list[Exhibit]]:
    """The page, and the tables and pictures in it."""
    protocols = results.protocols
    like_paper = min(protocols, key=lambda protocol: (protocol.name != "official", protocol.name != "paper"))
    richest = max(results.examples, key=lambda example: len(example.scan.faces) / (1 + example.model.area()))
    sections: dict[str, list[Any]] = {
        "leaderboards": [protocol.leaderboard() for protocol in protocols],
        "across": across_protocols(protocols),
        "paper": like_paper.beside_the_paper(),
        "scanning": [*scan_stages(richest), entropy_sphere(richest)],
        "matching": results.matching,
    }
    details = {protocol.name: protocol.details() for protocol in protocols}
    page = (
        _templates()
        .get_template("report.html")
        .render(
            **sections,
            results=results,
            details=details,
            versions=", ".join(_versions()),
            config=yaml.safe_dump(dict(results.config), allow_unicode=True, default_flow_style=None),
        )
    )
    return page, [exhibit for each in (*sections.values(), *details.values()) for exhibit in each]


def _templates() -> jinja2.Environment:
    loaders = [jinja2.PackageLoader(f"partwhole.{name}", ".") for name in ("report", "view")]
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders), autoescape=True, undefined=jinja2.StrictUndefined
    )
    templates.filters |= {"base64": _base64, "data_uri": _data_uri, "shown": shown}
    templates.tests["table"] = lambda each: isinstance(each, Table)
    templates.tests["picture"] = lambda each: isinstance(each, Picture)
    return templates


def _versions() -> Iterator[str]:
    for package in PACKAGES:
        with suppress(PackageNotFoundError):
            yield f"{package} {version(package)}"
    yield f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"


def _base64(content: Any) -> str:
    return base64.b64encode(bytes(content)).decode()


def _data_uri(content: Any, name: str = "a.png") -> str:
    return f"data:image/{'svg+xml' if Path(name).suffix == '.svg' else 'png'};base64,{_base64(content)}"
