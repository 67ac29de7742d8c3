"""A library file, and searching it."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from partwhole.arrays import Array, under
from partwhole.errors import InputError
from partwhole.io import store
from partwhole.io.convert import ShapeLike, as_shape, naming_source
from partwhole.library.stacked import Stacked
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Registration, Undescribable
from partwhole.methods.registry import build_method, describe_query, kept_columns, method_names
from partwhole.recognition.index import ModelIndex
from partwhole.recognition.rank import rank
from partwhole.recognition.search import recognise
from partwhole.shapes.scan import Scan
from partwhole.shapes.shape import Shape
from partwhole.timing import cpu_seconds

# Covers the layout and what each method stores. A change to either needs a migration.
LIBRARY_VERSION = 1


@dataclass(frozen=True)
class Match:
    model: str  # its path, relative to the indexed folder
    distance: float  # lower is better
    transform: Array | None  # (4, 4) from the scan's coordinates to those of the model's file
    error: float | None  # RMS distance of the aligned scan from the surface, in the model file's units
    verified: bool  # the scan really fits this model


@dataclass(frozen=True)
class Result:
    matches: list[Match]
    seconds: float  # of CPU time, without reading files or compiling


class Library:
    """Opens at once, and reads models as searches need them."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self._arrays = store.read(Path(path))
        if "about" not in self._arrays:
            raise InputError(f"{path}: not a library; make one with `partwhole index`")
        about = json.loads(str(self._arrays["about"]))
        if about["version"] != LIBRARY_VERSION:
            raise InputError(f"{path}: made by a newer partwhole; upgrade to open it")
        if about["method"] not in method_names():
            raise InputError(f"{path}: needs the method {about['method']}, which is not installed")
        self.method = build_method(about["method"], about["config"])
        self.models: list[str] = about["models"]
        self.checksums: list[str] = about["checksums"]
        self.records = Stacked(under("models", self._arrays))

    @cached_property
    def _fitted(self) -> Any:
        descriptions = Stacked(under("models", self._arrays), "/description")
        return self.method.load(under("fit", self._arrays) | kept_columns(self.method, descriptions))

    def search(self, scan: ShapeLike, k: int = 10, same_units: bool = False) -> Result:
        """The k best models for a scan. With `same_units`, a model of another size is no match."""
        if k < 1:
            raise InputError(f"k must be 1 or more, not {k}")
        shape, fitted, to_file = as_shape(scan), self._fitted, self.records.column("to_file")
        start = cpu_seconds()
        with naming_source(scan):
            try:
                distances, fits = self._rank(Scan(self._suited(shape), same_units), fitted, to_file[:, 0, 0])
            except Undescribable:
                raise InputError("has too little surface to search with") from None
        best = np.argsort(distances, kind="stable")[:k]
        matches = [_match(self.models[i], float(distances[i]), fits.get(int(i)), to_file[i]) for i in best]
        return Result(matches, cpu_seconds() - start)

    def _rank(self, scan: Scan, fitted: Any, sizes: Array) -> tuple[Array, dict[int, Registration]]:
        if isinstance(fitted, ModelIndex):
            finding = recognise(scan, replace(fitted, sizes=sizes))
            return rank(finding, list(fitted.graphs.values())[-1]), finding.registrations()
        query = describe_query(self.method, scan.shape)
        return self.method.search(query, fitted, 1 / sizes if scan.size_counts else None, Clock())

    def _suited(self, shape: Shape) -> Shape:
        if len(shape.faces):
            return shape if np.isfinite(shape.vertices).all() else shape.compact()
        if not self.method.needs_faces:
            return shape
        from partwhole.scanning.bare import mesh_bare_points

        return mesh_bare_points(shape.vertices)


def _match(model: str, distance: float, fit: Registration | None, to_file: Array) -> Match:
    if fit is None:
        return Match(model, distance, None, None, False)
    return Match(
        model, distance, to_file @ fit.transform, float(fit.error * to_file[0, 0]), bool(fit.verified)
    )
