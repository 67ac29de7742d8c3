"""A library file, and searching it."""

import json
import math
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from partwhole.arrays import Array, under
from partwhole.errors import InputError, Undescribable
from partwhole.io import store
from partwhole.io.cameras import CameraLike
from partwhole.io.convert import naming_source
from partwhole.io.scans import ScanLike, as_scan
from partwhole.library.answer import Catalogue, as_match, explain, explain_size, gauge
from partwhole.library.result import Match, Result
from partwhole.library.stacked import Stacked
from partwhole.methods.clock import Clock
from partwhole.methods.registry import build_method, describe_query, kept_columns, method_names
from partwhole.recognition.clean import clean
from partwhole.recognition.criteria import Criteria
from partwhole.recognition.index import ModelIndex
from partwhole.recognition.rank import rank
from partwhole.recognition.search import recognise
from partwhole.shapes.scan import Scan
from partwhole.shapes.units import in_metres
from partwhole.timing import cpu_seconds

# Covers the layout and what each method stores. A change to either needs a migration.
LIBRARY_VERSION = 2


class Library:
    """Opens at once, and reads models as searches need them."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self._arrays = store.read(Path(path))
        if "about" not in self._arrays:
            raise InputError(f"{path}: not a library; make one with `partwhole index`")
        about = json.loads(str(self._arrays["about"]))
        self.version: int = about["version"]
        if self.version > LIBRARY_VERSION:
            raise InputError(f"{path}: made by a newer partwhole; upgrade to open it")
        if about["method"] not in method_names():
            raise InputError(f"{path}: needs the method {about['method']}, which is not installed")
        self.method = build_method(about["method"], about["config"])
        self.models: list[str] = about["models"]
        self.checksums: list[str] = about["checksums"]
        self.units: str | None = about.get("units")  # of the files that declare none
        self.records = Stacked(under("models", self._arrays))
        self._catalogue = Catalogue(self.models, self.records.column("to_file"))

    @cached_property
    def _fitted(self) -> Any:
        stacked = under("models", self._arrays)
        kept = kept_columns(self.method, Stacked(stacked, "/description"))
        fitted = self.method.load(under("fit", self._arrays) | kept)
        if isinstance(fitted, ModelIndex) and self.version > 1:
            return replace(fitted, stored_surfaces=Stacked(stacked, "/surface"))
        return fitted

    def search(
        self,
        scan: ScanLike,
        k: int = 10,
        same_units: bool = False,
        *,
        camera: CameraLike = None,
        mask: Any = None,
        depth_scale: float | None = None,
        units: str | None = None,
        tolerance: float | None = None,
    ) -> Result:
        """The k best models for a scan, and a verdict on the first. See docs/search.md for the options."""
        if k < 1:
            raise InputError(f"k must be 1 or more, not {k}")
        if tolerance is not None and not 0 < tolerance < math.inf:
            raise InputError(f"the tolerance must be above 0, not {tolerance}")
        if same_units and units:
            raise InputError(
                "give the scan's units, or say that they are the same as the models', but not both"
            )
        unit = in_metres(units)
        taken, fitted = as_scan(scan, camera, mask, depth_scale), self._fitted
        criteria = Criteria(self._scales(unit, taken.unit, same_units), tolerance)
        with naming_source(scan):
            try:
                return (
                    self._recognise(taken, criteria, k)
                    if isinstance(fitted, ModelIndex)
                    else self._compare(taken, criteria, k)
                )
            except Undescribable:
                raise InputError("has too little surface to search with") from None

    def _scales(self, given: float | None, declared: float | None, same_units: bool) -> Array | None:
        """From the scan's lengths to each normalised model's, (T,), if size counts. Units are in metres."""
        sizes, usual = self._catalogue.to_file[:, 0, 0], in_metres(self.units)
        if same_units:
            return 1 / sizes
        if not (given or usual):
            return None
        scan_unit = given or declared or usual or 1.0
        declared_units = self.records.column("unit") if self.version > 1 else np.zeros(len(sizes))
        return scan_unit / (np.where(declared_units > 0, declared_units, usual or scan_unit) * sizes)

    def _recognise(self, scan: Scan, criteria: Criteria, k: int) -> Result:
        start, index = cpu_seconds(), self._fitted
        found = recognise(scan, index, criteria)
        distances = rank(found, list(index.graphs.values())[-1])
        best = np.argsort(distances, kind="stable")[:k].tolist()
        matches = [as_match(found, self._catalogue, model, float(distances[model])) for model in best]
        reason = explain(found, self.models)
        if found.verdict == "none" and criteria.scales is not None:
            reason = self._at_another_size(scan, criteria.scales) or reason
        result = Result(
            matches,
            cpu_seconds() - start,
            scan,
            found.verdict,
            reason,
            [self.models[each.model] for each in found.rivals],
        )
        first = next((each for each in found.candidates if each.model == best[0]), None)
        if first is None:
            return result
        tolerance = criteria.tolerance or first.seen.tolerance * first.segment.radius
        return replace(result, ignored=first.ignored(), tolerance=float(tolerance), gauge=gauge(first))

    def _at_another_size(self, scan: Scan, scales: Array) -> str | None:
        found = recognise(scan, self._fitted, Criteria(), whole_only=True)
        if found.verdict == "none" or (found.verdict == "ambiguous" and not found.rivals):
            return None
        best = found.leaders[0]
        factor = best.placed.scale() / best.segment.radius / scales[best.model]
        return explain_size(self.models[best.model], factor) if abs(math.log(factor)) > 0.01 else None

    def _compare(self, scan: Scan, criteria: Criteria, k: int) -> Result:
        """With a method that only ranks, or aligns without weighing the evidence."""
        if criteria.tolerance is not None:
            raise InputError(f"{self.method.section} takes no tolerance; index the library with viewfit")
        start, shape, points = cpu_seconds(), scan.shape, clean(scan).shape.vertices
        if self.method.needs_faces and not len(shape.faces):
            from partwhole.scanning.bare import mesh_bare_points

            shape = mesh_bare_points(points)
        distances, registrations = self.method.search(
            describe_query(self.method, shape), self._fitted, criteria.scales, Clock()
        )
        matches = []
        for model in np.argsort(distances, kind="stable")[:k].tolist():
            match, to_file = (
                Match(self.models[model], float(distances[model])),
                self._catalogue.to_file[model],
            )
            if found := registrations.get(model):
                transform, error = to_file @ found.transform, float(found.error * to_file[0, 0])
                match = replace(
                    match,
                    transform=transform,
                    error=error,
                    fits=bool(found.verified),
                    pose=np.linalg.inv(transform),
                )
            matches.append(match)
        reason = f"{self.method.section} ranks models, but cannot verify one; viewfit can."
        return Result(matches, cpu_seconds() - start, scan, "ambiguous", reason)
