"""All that a search needs of a collection of models."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import faiss
import numpy as np
from scipy import sparse

from partwhole.arrays import Array, Arrays, under
from partwhole.recognition.graph import build_graph, load_graph
from partwhole.recognition.templates import TemplateMaker, Templates
from partwhole.registration.surface import Surface
from partwhole.registration.surfels import Surfels
from partwhole.timing import not_counted

MODEL_ARRAYS = (*Templates._fields, *Surfels._fields)  # of each description; a search reads only a few rows
DIMENSIONS = 48  # that PCA keeps of a code, for finding candidates
SAMPLES_PER_LIST, TRAINING_ROUNDS, PROBES = 40, 8, 8  # of the inverted file
MODELS_PER_ADDITION = 16  # bounds the memory of indexing
KEPT_SURFACES = 64  # about 3 MB each, where they are made from surfels
DINOV2_WEIGHT = 3.0  # against 1 for each of the two geometric descriptors


@dataclass
class TemplateIndex:
    """One kind of template, of all models."""

    serialised: Array
    templates: Templates
    views: Array  # (E, 3)

    @cached_property
    def inverted_file(self) -> faiss.Index:
        with not_counted():
            return faiss.deserialize_index(self.serialised)


@dataclass(frozen=True)
class ModelIndex:
    uncut: TemplateIndex
    cut: TemplateIndex
    surfels: Surfels
    graphs: dict[str, sparse.csr_array]  # by the descriptors that link the models; the last is the best
    stored_surfaces: Sequence[Arrays] = ()  # without them, the surfels must serve

    @cached_property
    def surface(self) -> Callable[[int], Surface]:
        """A model's, by its number."""

        @lru_cache(KEPT_SURFACES)
        def load(model: int) -> Surface:
            if self.stored_surfaces:
                return Surface.from_record(self.stored_surfaces[model])
            with not_counted():
                return Surface.of_surfels(self.surfels.of_model(model))

        return load

    @cached_property
    def copies(self) -> dict[tuple[int, int], float]:
        """The pairs of models that have proved to be one shape, with the scale from one to the other."""
        return {}

    @classmethod
    def load(cls, maker: TemplateMaker, fitted: Arrays) -> "ModelIndex":
        """From what `fit_index` gave, with every model's MODEL_ARRAYS stacked beside it."""
        codes, frames, uncut = fitted["codes"], fitted["frames"], maker.uncut_count()
        views = maker.view_directions()
        return cls(
            TemplateIndex(fitted["whole"], Templates(codes[:, :uncut], frames[:, :uncut]), views[:uncut]),
            TemplateIndex(fitted["cut"], Templates(codes[:, uncut:], frames[:, uncut:]), views[uncut:]),
            Surfels(*(fitted[name] for name in Surfels._fields)),
            {name: load_graph(under(name, fitted)) for name in graph_names(maker)},
        )


def graph_names(maker: TemplateMaker) -> list[str]:
    return ["gallery", "dinov2"] if maker.dinov2 else ["gallery"]


def fit_index(maker: TemplateMaker, models: Sequence[Arrays]) -> Arrays:
    """An inverted file of the `whole` templates and one of the `cut`, and each graph."""
    names = ["codes", "layout", "surroundings", *graph_names(maker)[1:]]
    codes, layouts, *sets = zip(*([model[name] for name in names] for model in models))
    uncut = maker.uncut_count()
    fitted = {
        "whole": _inverted_file([each[:uncut] for each in codes]),
        "cut": _inverted_file([each[uncut:] for each in codes]),
    }
    weighted = list(zip(map(np.array, sets), (1.0, DINOV2_WEIGHT)))
    for count, name in enumerate(graph_names(maker), 1):
        graph = build_graph(np.array(layouts), weighted[:count])
        fitted |= {f"{name}/{part}": array for part, array in graph.items()}
    return fitted


def _inverted_file(codes: Sequence[Array]) -> Array:
    """As bytes, of each model's codes (E, D)."""
    lists = max(1, round(math.sqrt(len(codes) * len(codes[0])) / 2))
    rng = np.random.default_rng(0)
    each = min(math.ceil(SAMPLES_PER_LIST * lists / len(codes)), len(codes[0]))
    samples = np.concatenate([rng.choice(model, each, replace=False) for model in codes], dtype=np.float32)
    index = faiss.index_factory(samples.shape[1], f"PCA{DIMENSIONS},IVF{lists},SQ8")
    inverted = faiss.extract_index_ivf(index)
    inverted.cp.niter, inverted.cp.min_points_per_centroid = TRAINING_ROUNDS, 1
    index.train(samples)
    for start in range(0, len(codes), MODELS_PER_ADDITION):
        index.add(np.concatenate(codes[start : start + MODELS_PER_ADDITION], dtype=np.float32))
    inverted.nprobe = PROBES
    return faiss.serialize_index(index)
