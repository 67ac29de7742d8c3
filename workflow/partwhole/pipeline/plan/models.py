"""The models of a data set, as the workflow names and groups them."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from partwhole.evaluation.labels import read_labels
from partwhole.io.collection import find_meshes

# Work that depends on the whole collection is redone for all models at once, so its jobs can be coarse.
MODELS_PER_BATCH = 10
MAX_EXAMPLES = 60  # classes pictured in the report


@dataclass(frozen=True)
class Model:
    path: str  # relative to the data set
    label: str
    file: Path

    @property
    def key(self) -> str:
        return safe_key(self.file.stem, self.path)

    @cached_property
    def official_scans(self) -> list[Path]:
        """The scans that the data set brings, as `views_20/<stem>_<view>.off` beside the mesh."""
        files = (self.file.parent / "views_20" / f"{self.file.stem}_{view}.off" for view in range(20))
        return [file for file in files if file.exists()]

    def stamp(self) -> list[int]:
        """Changes when the file does, even if an older file takes its place."""
        buffers = sorted(self.file.parent.glob("*.bin")) if self.file.suffix.lower() == ".gltf" else []
        return stamps([self.file, *buffers])


def stamps(files: Iterable[Path]) -> list[int]:
    """Each file's size and time. A missing one is left for its job to name."""
    statuses = [file.stat() for file in files if file.exists()]
    return [number for status in statuses for number in (status.st_size, status.st_mtime_ns)]


def safe_key(stem: str, identity: str) -> str:
    """Names cache files: recognisable, unique, and safe in any shell or file system."""
    stem = re.sub(r"[^A-Za-z0-9]+", "_", stem)[:40]
    return f"{stem}-{hashlib.sha256(os.fsencode(identity)).hexdigest()[:10]}"


def find_models(folder: Path) -> dict[str, Model]:
    """By key, in the order of the matrices' columns."""
    meshes = find_meshes(folder)
    models = [
        Model(path, label, folder.resolve() / path)
        for path, label in zip(meshes, read_labels(folder, meshes))
    ]
    return {model.key: model for model in models}


def split_unseen(models: dict[str, Model], seed: int) -> tuple[list[str], list[str]]:
    """The keys of half of each class, rounded up, to be searched; and of the rest, to be scanned."""
    members = defaultdict(list)
    for key in sorted(models, key=lambda key: hashlib.sha256(f"{seed} {key}".encode()).digest()):
        members[models[key].label].append(key)
    searched = {key for keys in members.values() for key in keys[::2]}
    return [key for key in models if key in searched], [key for key in models if key not in searched]


def batches(keys: list[str]) -> list[list[str]]:
    return [keys[start : start + MODELS_PER_BATCH] for start in range(0, len(keys), MODELS_PER_BATCH)]


def examples(models: dict[str, Model]) -> dict[str, str]:
    """The key of each class's first model, for the report's pictures."""
    first = {model.label: key for key, model in reversed(models.items())}
    return dict(sorted(first.items())[:MAX_EXAMPLES])


def labels_hash(models: dict[str, Model]) -> str:
    labels = [(model.path, model.label) for model in models.values()]
    return hashlib.sha256(ascii(labels).encode()).hexdigest()
