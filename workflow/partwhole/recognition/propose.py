"""Finding the gallery entries whose codes are nearest to a scan's."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import faiss
import numpy as np

from partwhole.arrays import Array
from partwhole.descriptors.occupancy import occupancy_codes, principal_frames
from partwhole.geometry.points.cloud import Cloud

DIMENSIONS = 48
TRAINING_SAMPLES_PER_LIST = 40
PROBES = 8
CODE_SCALE = 127


class Hits(NamedTuple):
    """Guesses at a scan's model and pose."""

    models: Array  # (H,)
    gaps: Array  # (H,) squared distances between codes
    poses: Array  # (H, 3, 4) from the scan's points to the model

    def take(self, rows: Array) -> "Hits":
        return Hits(self.models[rows], self.gaps[rows], self.poses[rows])


def pack_codes(codes: Array) -> Array:
    """Unit vectors as int8."""
    return (codes * CODE_SCALE).round().astype(np.int8)


def build_index(codes: Sequence[Array]) -> Array:
    """An inverted file, as bytes, of each model's packed codes (E, D)."""
    total = len(codes) * len(codes[0])
    lists = max(1, round(math.sqrt(total) / 2))
    rng = np.random.default_rng(0)
    each = min(math.ceil(TRAINING_SAMPLES_PER_LIST * lists / len(codes)), len(codes[0]))
    samples = np.concatenate([rng.choice(model, each, replace=False) for model in codes], dtype=np.float32)
    index = faiss.index_factory(samples.shape[1], f"PCA{DIMENSIONS},IVF{lists},SQ8")
    inverted = faiss.extract_index_ivf(index)
    inverted.cp.niter, inverted.cp.min_points_per_centroid = 8, 1
    index.train(samples)
    for start in range(0, len(codes), 16):
        index.add(np.concatenate(codes[start : start + 16], dtype=np.float32))
    inverted.nprobe = PROBES
    return faiss.serialize_index(index)


def possible_frames(cloud: Cloud) -> Array:
    """The frames (F, 3, 4) that a like set might have. Axes have no sign, and close ones may turn or swap."""
    frame = principal_frames(cloud.points, cloud.weights[None])[0]
    variances = cloud.weights @ ((cloud.points - frame[:, 3]) @ frame[:, :3]) ** 2
    turns = [np.eye(3)]
    for a, b in ((0, 1), (1, 2)):
        likeness = variances[b] / (variances[a] or 1)
        for angle in (90, 45, -45)[: 3 if likeness > 0.75 else 1 if likeness > 0.5 else 0]:
            cos, sin, turn = math.cos(math.radians(angle)), math.sin(math.radians(angle)), np.eye(3)
            turn[[a, a, b, b], [a, b, a, b]] = cos, -sin, sin, cos
            turns.append(turn)
    signs = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    frames = np.tile(frame, (4 * len(turns), 1, 1))
    frames[:, :, :3] = frame[:, :3] @ (np.array(turns)[:, None] * signs[:, None]).reshape(-1, 3, 3)
    return frames


def shortlist(cloud: Cloud, index: faiss.Index, codes: Array, frames: Array, count: int) -> Hits:
    """Up to `count` hits, nearest first, among indexed `codes` (T, E, D) and `frames` (T, E, 3, 4)."""
    ours = possible_frames(cloud)
    queries = occupancy_codes(cloud.points, np.tile(cloud.weights, (len(ours), 1)), ours)
    rough, ids = index.search(queries * CODE_SCALE, max(count // 3, 1))
    best = np.argsort(rough, axis=None)[: min(count, (ids >= 0).sum())]
    which, (models, entries) = best // ids.shape[1], np.divmod(ids.ravel()[best], codes.shape[1])
    gaps = ((codes[models, entries] / CODE_SCALE - queries[which]) ** 2).sum(axis=1)
    inverses = np.linalg.inv(np.concatenate([ours, np.tile([0, 0, 0, 1], (len(ours), 1, 1))], axis=1))
    return Hits(models, gaps, frames[models, entries].astype(float) @ inverses[which]).take(np.argsort(gaps))
