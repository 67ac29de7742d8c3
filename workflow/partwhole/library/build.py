"""Building a library from a folder, or bringing one up to date."""

import hashlib
import json
import tempfile
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from partwhole.arrays import Arrays
from partwhole.errors import InputError, naming
from partwhole.geometry.mesh.bvh import build_bvh
from partwhole.io import store
from partwhole.io.collection import find_meshes
from partwhole.io.read import read_shape
from partwhole.library.models import fault, read_model
from partwhole.library.preview import oriented_points
from partwhole.library.query import LIBRARY_VERSION, Library
from partwhole.library.stacked import Stacked, stack
from partwhole.methods.contract import Method
from partwhole.methods.registry import build_method, describe_target, fit_method, method_names
from partwhole.registration.surface import Surface
from partwhole.shapes.units import in_metres

MIN_PARALLEL = 8  # fewer models are done before other processes would have started


@dataclass(frozen=True)
class Changes:
    """Paths relative to the indexed folder."""

    added: list[str]
    changed: list[str]
    removed: list[str]
    unchanged: list[str]
    skipped: list[str]  # each with its cause
    trimmed: list[str] = field(default_factory=list)  # of the added and changed: stray geometry was left out


def build_library(
    folder: Path,
    output: Path,
    name: str | None,
    dinov2: bool | None,
    skip_unreadable: bool,
    cores: int,
    units: str | None,
) -> Changes:
    """Describe what is new, fit the whole, and replace the file in one step."""
    old = _open_old(output)
    in_metres(units)  # refuses a wrong one before any work
    units = units or (old.units if old else None)
    method = _choose_method(old, name, dinov2)
    before = dict(zip(old.models, old.checksums)) if old else {}
    stored = dict(zip(old.checksums, old.records)) if old and old.method == method else {}
    reusable = stored if old and old.version == LIBRARY_VERSION else {}  # format 1 kept no meshes or units
    found = {mesh: _checksum(folder / mesh) for mesh in find_meshes(folder)}
    unknown = [mesh for mesh, checksum in found.items() if checksum not in reusable]
    causes = list(_each(fault, [(folder / mesh,) for mesh in unknown], cores, "Checking"))
    faults = {mesh: cause for mesh, cause in zip(unknown, causes) if cause}
    if faults and (not skip_unreadable or len(faults) == len(found)):
        raise InputError("\n".join(faults.values()))
    meshes = [mesh for mesh in found if mesh not in faults]
    checksums = [found[mesh] for mesh in meshes]
    same = {mesh for mesh, checksum in zip(meshes, checksums) if reusable and before.get(mesh) == checksum}
    changes = Changes(
        added=[mesh for mesh in meshes if mesh not in before],
        changed=[mesh for mesh in meshes if mesh in before and mesh not in same],
        removed=sorted(before.keys() - set(meshes)),
        unchanged=sorted(same),
        skipped=list(faults.values()),
    )
    if (
        len(same) == len(meshes) == len(before)
        and old
        and (old.units, old.version) == (units, LIBRARY_VERSION)
    ):
        return changes

    new = [(folder / mesh, stored.get(found[mesh])) for mesh in unknown if mesh not in faults]
    described = _each(partial(_record, method), new, cores, "Describing")
    about = {
        "version": LIBRARY_VERSION,
        "method": method.section,
        "config": method.to_config(),
        "units": units,
    }
    with naming(output):
        output.parent.mkdir(parents=True, exist_ok=True)
        # Beside the library, since the usual temporary folder may be small, or in memory.
        with tempfile.TemporaryDirectory(prefix=".partwhole-", dir=output.parent) as scratch:
            models = stack(
                (reusable.get(checksum) or next(described) for checksum in checksums), Path(scratch)
            )
            described.close()
            trimmed = {mesh for mesh, flag in zip(meshes, models["values/trimmed"]) if flag}
            changes.trimmed.extend(sorted(trimmed - same))
            fitted = fit_method(method, Stacked(models, "/description"))
            record: dict[str, Any] = {"about": json.dumps(about | {"models": meshes, "checksums": checksums})}
            record |= {f"models/{key}": array for key, array in models.items()}
            record |= {f"fit/{key}": array for key, array in fitted.items() if key not in method.keeps}
            store.write(output, record, compress=False)
    return changes


def _open_old(output: Path) -> Library | None:
    try:
        return Library(output) if output.exists() else None
    except InputError as error:
        raise InputError(f"{error}. It was left as it is; remove it, or choose another name") from None


def _choose_method(old: Library | None, name: str | None, dinov2: bool | None) -> Method:
    """An update keeps the library's own choices, unless told otherwise."""
    name = name or (old.method.section if old else "viewfit")
    if name not in method_names():
        raise InputError(f"there is no method {name}; choose from {', '.join(method_names())}")
    config = old.method.to_config() if old and old.method.section == name else {}
    if dinov2 and name != "viewfit":
        raise InputError("DINOv2 works only with the method viewfit")
    if dinov2 is not None:
        config.setdefault("viewfit", {})["dinov2"] = dinov2
    return build_method(name, config)


def _each(
    work: Callable[..., Any], jobs: Sequence[tuple[Any, ...]], cores: int, label: str
) -> Generator[Any]:
    workers = Parallel(cores if len(jobs) >= MIN_PARALLEL else 1, return_as="generator")
    yield from tqdm(
        workers(delayed(work)(*job) for job in jobs),
        label,
        len(jobs),
        unit=" models",
        delay=1,
        mininterval=1,
        leave=False,
    )


def _checksum(path: Path) -> str:
    """Empty if the file cannot be read, which `fault` will explain."""
    with suppress(InputError, OSError):
        if path.suffix.lower() == ".gltf":  # its geometry may be in other files
            shape = read_shape(path)
            return hashlib.sha256(shape.vertices.tobytes() + shape.faces.tobytes()).hexdigest()
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def _record(method: Method, path: Path, older: Arrays | None) -> Arrays:
    """An older format's description of the same file still holds, unless stray geometry is now left out."""
    model = read_model(path)
    if older and not model.trimmed:
        record = {name: array for name, array in older.items() if name.startswith("description/")}
    else:
        record = {f"description/{name}": array for name, array in describe_target(method, model.mesh).items()}
    surface = Surface(build_bvh(model.mesh), model.overhang)
    record |= {f"surface/{name}": array for name, array in surface.to_record().items()}
    facts = {
        "to_file": model.to_file,
        "unit": np.array(model.unit or 0.0),
        "trimmed": np.array(model.trimmed),
    }
    return record | facts | {"preview": oriented_points(model.mesh)}
