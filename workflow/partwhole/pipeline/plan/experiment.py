"""One choice of settings, the main one or a variant, and what each of its files rests on."""

from pathlib import Path

from partwhole.errors import InputError
from partwhole.evaluation.chance import QueryFilter
from partwhole.evaluation.fusion import Fusion
from partwhole.methods.registry import build_method, describers, method_names
from partwhole.pipeline.plan.models import Model, split_unseen
from partwhole.recognition.rerank import SUFFIX
from partwhole.scanning.raycast import PROTOCOLS, SCANNERS
from partwhole.scanning.triangulate import Triangulator
from partwhole.settings import Config

FUSION = "fusion"
ALIGNER = "viewfit"  # it aligns the gallery's scans, and its descriptions say which models are alike


def collection_of(protocol: str) -> str:
    """The name of the set of models that a protocol searches."""
    return "half" if protocol == "unseen" else "all"


class Experiment:
    def __init__(self, name: str, config: Config, models: dict[str, Model]) -> None:
        self.name = name  # blank for the main settings
        self.config, self.models = config, models
        self.protocols: list[str] = config["protocols"]
        self.views: int = config["views"]
        self.seed: int = config["seed"]
        self.scanners = {name: kind.from_config(config) for name, kind in SCANNERS.items()}
        self.triangulator = Triangulator.from_config(config)
        self.keep = QueryFilter.from_config(config)
        self.fusion = Fusion.from_config(config)
        self.methods = {name: build_method(name, config) for name in method_names()}
        self.describers = {
            name: part for method in self.methods.values() for name, part in describers(method).items()
        }
        half, self._other_half = split_unseen(models, self.seed)
        self.collections = {"all": list(models), "half": half}
        if "unseen" in self.protocols and not self._other_half:
            raise InputError("the protocol unseen needs a class with two models or more")

    @property
    def folder(self) -> str:
        """Within the results, as the wildcard `variant` has it."""
        return f"variants/{self.name}/" if self.name else ""

    def searched(self, protocol: str) -> list[str]:
        return self.collections[collection_of(protocol)]

    def scanned(self, protocol: str) -> list[str]:
        if protocol == "official":
            return [key for key, model in self.models.items() if model.official_scans]
        return self._other_half if protocol == "unseen" else self.collections["all"]

    def compared(self, protocol: str) -> list[str]:
        """The methods in a protocol's tables. Fusion joins the others whenever all that it needs is there."""
        outside = [name for name, matrices in self.config["outside"].items() if protocol in matrices]
        names = self.config["methods"] + outside
        return [*names, FUSION] if set(self.fusion.methods()) <= set(names) else names

    def with_reranked(self, methods: list[str]) -> list[str]:
        """Each method, and on request its re-ranked runs, which have a matrix of their own."""
        suffixes = ("", SUFFIX) if self.config["rerank"] else ("",)
        return [method + suffix for method in methods for suffix in suffixes]

    def outside_file(self, protocol: str, method: str) -> Path | None:
        file = self.config["outside"].get(method, {}).get(protocol)
        return Path(file).expanduser().resolve() if file else None

    # A file's basis is all the settings that went into it or into its inputs.
    # Experiments share a file exactly when they have the same basis for it.

    def rays_basis(self, scanner: str) -> object:
        return self.scanners.get(scanner), self.views

    def meshes_basis(self, scanner: str) -> object:
        return self.rays_basis(scanner), None if scanner == "official" else self.triangulator

    def targets_basis(self, describer: str) -> object:
        return self.describers.get(describer)

    def queries_basis(self, scanner: str, describer: str) -> object:
        return self.meshes_basis(scanner), self.describers.get(describer), self.keep

    def fit_basis(self, collection: str, method: str) -> object:
        return self.methods[method], self.collections[collection]

    def graph_basis(self, collection: str) -> object:
        return self.methods[ALIGNER].describer, self.collections[collection]

    def truth_basis(self, protocol: str) -> object:
        return self.meshes_basis(PROTOCOLS[protocol]), self.keep, self.searched(protocol)

    def distances_basis(self, protocol: str, method: str) -> object:
        return self.truth_basis(protocol), self.methods[method]

    def matrix_basis(self, protocol: str, method: str) -> object:
        if method.endswith(SUFFIX):
            source = self.matrix_basis(protocol, method.removesuffix(SUFFIX))
            return source, self.graph_basis(collection_of(protocol))
        if method == FUSION:
            return self.fusion, [self.matrix_basis(protocol, each) for each in self.fusion.methods()]
        if method in self.methods:
            return self.distances_basis(protocol, method), self.seed
        return self.truth_basis(protocol), self.outside_file(protocol, method)
