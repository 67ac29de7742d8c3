"""A sparse graph that links models which look alike, and diffusion over it."""

from collections.abc import Callable

import faiss
import numpy as np
from scipy import sparse

from partwhole.arrays import Array, Arrays
from partwhole.descriptors.whole import layout_symmetries

CANDIDATES = 40  # neighbours that each descriptor proposes for a model
MODELS_PER_LIST, PROBES = 200, 6  # of the inverted file; the search is exact up to 1,200 models
SCALE_NEIGHBOURS = 10  # whose mean gap is a model's usual one
# Links fade with rank instead of stopping at a count, so no class size is assumed.
FIRST_FADE, SECOND_FADE = 4.0, 5.0
MAX_LINKS = 24  # by this rank a link has faded to under a hundredth
ALPHA, STEPS = 0.93, 30  # of the evidence, that each step passes on (Zhou et al., 2004); a tenth is then left


def build_graph(layouts: Array, sets: list[tuple[Array, float]]) -> Arrays:
    """The graph, as CSR arrays, from layouts (T, D) and weighted descriptors that are sets (T, M, D)."""
    layouts = layouts.astype(np.float32)
    symmetries = layout_symmetries()
    proposals = [_neighbours(layouts, lambda i: layouts[i][symmetries])]
    for vectors, _ in sets:
        means = vectors.mean(axis=1, dtype=np.float32)
        proposals.append(_neighbours(means, means[:, None].__getitem__))
    candidates = [np.setdiff1d(np.concatenate(found), [i, -1]) for i, found in enumerate(zip(*proposals))]
    rows = np.repeat(np.arange(len(layouts)), list(map(len, candidates)))
    columns = np.concatenate(candidates)

    gaps = [(layouts[near] @ layouts[i][symmetries].T).max(axis=1) for i, near in enumerate(candidates)]
    total = _relative([_chord(cosines) for cosines in gaps], rows, columns)
    for vectors, weight in sets:
        total += weight * _relative(
            [_chamfer(vectors[i], vectors[near]) for i, near in enumerate(candidates)], rows, columns
        )

    # Two models are alike if their neighbourhoods overlap, which holds up better than their own distance.
    links = _links(rows, columns, total, FIRST_FADE, len(layouts)) + sparse.eye_array(len(layouts))
    reach = links @ links
    reach = (sparse.diags_array(1 / reach.sum(axis=1)) @ reach).sqrt().tocsr()
    overlaps = [(reach[near] @ reach[[i]].T).toarray().ravel() for i, near in enumerate(candidates)]
    links = _links(rows, columns, 1e-4 * total - np.concatenate(overlaps), SECOND_FADE, len(layouts))
    scale = sparse.diags_array(1 / np.sqrt(links.sum(axis=1) + 1e-9))
    graph = (scale @ links @ scale).tocsr()
    return {"weights": graph.data, "columns": graph.indices, "starts": graph.indptr}


def load_graph(arrays: Arrays) -> sparse.csr_array:
    size = len(arrays["starts"]) - 1
    return sparse.csr_array((ALPHA * arrays["weights"], arrays["columns"], arrays["starts"]), (size, size))


def diffuse(graph: sparse.csr_array, seeds: Array) -> Array:
    """How much of the seeds' (T,) evidence reaches each model (T,)."""
    reached = seeds
    for _ in range(STEPS):
        reached = seeds + graph @ reached
    return reached


def _neighbours(vectors: Array, queries_of: Callable[[int], Array]) -> list[Array]:
    """For each model, those whose vector is nearest to any of its queries (Q, D); padded with -1."""
    size = vectors.shape[1]
    index = faiss.IndexIVFFlat(faiss.IndexFlatL2(size), size, len(vectors) // MODELS_PER_LIST or 1)
    index.cp.min_points_per_centroid, index.nprobe = 1, PROBES
    index.train(vectors)
    index.add(vectors)
    found = []
    for i in range(len(vectors)):
        gaps, ids = index.search(queries_of(i), CANDIDATES + 1)
        ids = ids.ravel()[np.argsort(gaps, axis=None, kind="stable")]
        found.append(ids[np.sort(np.unique(ids, return_index=True)[1])][: CANDIDATES + 1])
    return found


def _chord(cosines: Array) -> Array:
    return np.sqrt(np.maximum(2 - 2 * cosines, 1e-4))


def _chamfer(ours: Array, theirs: Array) -> Array:
    """The mean gap to the nearest, both ways, between unit vectors (M, D) and each other set (K, M, D)."""
    size, dimensions = ours.shape
    cosines = (theirs.reshape(-1, dimensions).astype(np.float32) @ ours.T.astype(np.float32)).reshape(
        -1, size, size
    )
    return _chord(cosines.max(axis=1)).mean(axis=1) + _chord(cosines.max(axis=2)).mean(axis=1)


def _relative(gaps: list[Array], rows: Array, columns: Array) -> Array:
    """The logarithm of each pair's gap, measured against both models' usual gap to their neighbours."""
    usual = np.array([np.sort(row)[:SCALE_NEIGHBOURS].mean() if len(row) else 1 for row in gaps])
    return np.log(np.concatenate(gaps) / np.sqrt(usual[rows] * usual[columns]))


def _links(rows: Array, columns: Array, gaps: Array, fade: float, size: int) -> sparse.csr_array:
    """Symmetric weights that fall with the ranks that two models give each other."""
    order = np.lexsort([gaps, rows])
    ranks = 1 + np.arange(len(rows)) - np.searchsorted(rows, rows)
    # Even a model that nobody ranks highly keeps a weak link to its own nearest.
    close = ranks <= MAX_LINKS
    one_way = sparse.csr_array(
        (np.exp(-ranks[close] / fade), (rows[close], columns[order][close])), (size, size)
    )
    return one_way * one_way.T + np.exp(-CANDIDATES / fade) * (one_way + one_way.T)
