"""Where each step's files go."""

from collections.abc import Callable
from pathlib import Path

from partwhole.pipeline.plan.experiment import ALIGNER, FUSION, Experiment, collection_of
from partwhole.pipeline.plan.models import batches
from partwhole.recognition.rerank import SUFFIX
from partwhole.scanning.raycast import PROTOCOLS

TABLES = {
    "metrics": "metrics.csv",
    "classes": "per_class.csv",
    "kinds": "per_kind.csv",
    "curves": "precision_recall.csv",
    "pairs": "paired_tests.csv",
}
MATCHING_TABLES = {"metrics": "metrics.csv", "pairs": "per_pair.csv", "curves": "pck.csv"}


class Layout:
    """The patterns of the rules' outputs. The wildcard `variant` is blank, or `variants/<name>/`."""

    def __init__(self, results: Path) -> None:
        own = f"{results}/{{variant}}"
        self.results = results
        self.model = f"{results}/cache/models/{{model}}.h5"
        self.rays = own + "cache/rays/{scanner}/{model}.h5"
        self.meshes = own + "cache/meshes/{scanner}/{model}.h5"
        self.target = own + "cache/targets/{describer}/{model}.h5"
        self.queries = own + "cache/queries/{scanner}/{describer}/{model}.h5"
        self.fit = own + "cache/fits/{collection}/{method}.h5"
        self.graph = own + "cache/graphs/{collection}.h5"
        self.distances = own + "cache/distances/{protocol}/{method}/{batch}.h5"
        self.scores = own + "cache/scores/{protocol}/{method}.h5"
        self.gallery = own + "cache/galleries/{protocol}.h5"
        self.truth = own + "matrices/{protocol}/truth.h5"
        self.matrix = own + "matrices/{protocol}/{method}.h5"
        self.fused = own + "matrices/{protocol}/fusion.h5"
        self.reranked = own + "matrices/{protocol}/{source}" + SUFFIX + ".h5"
        self.sweep = own + "fusion/{protocol}_sweep.csv"
        self.exported_benchmark = own + "export/{protocol}/benchmark"
        self.exported_matrix = own + "export/{protocol}/matrices/{method}"
        self.tables = {key: f"{results}/{name}" for key, name in TABLES.items()}
        self.method_tables = {key: f"{results}/methods/{{method}}/{name}" for key, name in TABLES.items()}
        self.report = f"{results}/report.html"
        self.report_files = f"{results}/report_files"

        self.matching = f"{results}/correspondence"
        self.sampled = f"{results}/cache/correspondence/sampled/{{model}}.h5"
        self.cut = f"{results}/cache/correspondence/test/{{model}}.h5"
        self.classifier = f"{results}/cache/correspondence/compass.h5"
        self.matches = f"{results}/cache/correspondence/matches/{{run}}/{{mode}}/{{model}}.h5"
        self.weights = self.matching + "/weights/{run}.h5"
        self.history = self.matching + "/training/{run}.csv"
        self.matching_tables = {key: f"{self.matching}/{name}" for key, name in MATCHING_TABLES.items()}
        self.matching_figures = self.matching + "/figures"

    def log(self, output: str) -> str:
        """The log of the job that makes a file: `logs/rays/...` for `cache/rays/...`"""
        place = Path(output).relative_to(self.results).with_suffix(".log")
        return f"{self.results}/logs/{str(place).replace('cache/', '')}"


class Files:
    """One experiment's files. Each lies with the first experiment that has the same basis for it."""

    def __init__(self, layout: Layout, experiment: Experiment, experiments: list[Experiment]) -> None:
        self.layout, self.experiment = layout, experiment
        self._earlier = experiments[: experiments.index(experiment)]

    def models(self, keys: list[str]) -> list[str]:
        return [self.layout.model.format(model=key) for key in keys]

    def rays(self, scanner: str, keys: list[str]) -> list[str]:
        return self._each(keys, self.layout.rays, Experiment.rays_basis, scanner=scanner)

    def meshes(self, scanner: str, keys: list[str]) -> list[str]:
        return self._each(keys, self.layout.meshes, Experiment.meshes_basis, scanner=scanner)

    def scans(self, protocol: str, keys: list[str] | None = None) -> dict[str, list[str]]:
        """`rays` and `meshes` of some models, by default all that the protocol scans."""
        scanner, keys = PROTOCOLS[protocol], self.experiment.scanned(protocol) if keys is None else keys
        return {"rays": self.rays(scanner, keys), "meshes": self.meshes(scanner, keys)}

    def targets(self, describer: str, keys: list[str]) -> list[str]:
        return self._each(keys, self.layout.target, Experiment.targets_basis, describer=describer)

    def queries(self, scanner: str, describer: str, keys: list[str]) -> list[str]:
        pattern = self.layout.queries
        return self._each(keys, pattern, Experiment.queries_basis, scanner=scanner, describer=describer)

    def to_describe_target(self, describer: str, key: str) -> list[str]:
        """The model's descriptions by the describers that this one builds on."""
        needs = self.experiment.describers[describer].needs()
        return [file for part in needs for file in self.targets(part.name, [key])]

    def to_describe_queries(self, scanner: str, describer: str, keys: list[str]) -> dict[str, list[str]]:
        """The models' scans, and as `shared` their descriptions by the describers that this one builds on."""
        needs = self.experiment.describers[describer].needs()
        shared = [file for part in needs for file in self.queries(scanner, part.name, keys)]
        return self.scans(scanner, keys) | {"shared": shared}

    def to_fit(self, collection: str, method: str) -> list[str]:
        describer = self.experiment.methods[method].describer
        return self.targets(describer.name, self.experiment.collections[collection])

    def to_compare(self, protocol: str, method: str, batch: int) -> dict[str, list[str]]:
        """A batch's stored descriptions, as `queries`, or else the files to make them from."""
        describer, scanner = self.experiment.methods[method].describer, PROTOCOLS[protocol]
        keys = batches(self.experiment.scanned(protocol))[batch]
        stored, unstored = (keys, []) if describer.stores_queries else ([], keys)
        sources = self.to_describe_queries(scanner, describer.name, unstored)
        return sources | {"queries": self.queries(scanner, describer.name, stored)}

    def fit(self, protocol: str, method: str) -> str:
        collection = collection_of(protocol)
        return self._one(self.layout.fit, Experiment.fit_basis, collection=collection, method=method)

    def graph(self, protocol: str) -> str:
        return self._one(self.layout.graph, Experiment.graph_basis, collection=collection_of(protocol))

    def distances(self, protocol: str, method: str) -> list[str]:
        wildcards = self._wildcards(Experiment.distances_basis, protocol=protocol, method=method)
        count = len(batches(self.experiment.scanned(protocol)))
        return [self.layout.distances.format(batch=batch, **wildcards) for batch in range(count)]

    def truth(self, protocol: str) -> str:
        return self._one(self.layout.truth, Experiment.truth_basis, protocol=protocol)

    def exported_benchmark(self, protocol: str) -> str:
        return self._one(self.layout.exported_benchmark, Experiment.truth_basis, protocol=protocol)

    def matrix(self, protocol: str, method: str) -> str:
        return self._of_matrix(self.layout.matrix, protocol, method)

    def exported_matrix(self, protocol: str, method: str) -> str:
        return self._of_matrix(self.layout.exported_matrix, protocol, method)

    def scores(self, protocol: str, method: str) -> str:
        return self._of_matrix(self.layout.scores, protocol, method)

    def sweep(self, protocol: str) -> str:
        return self._of_matrix(self.layout.sweep, protocol, FUSION)

    def to_draw_gallery(self, protocol: str) -> dict[str, list[str]]:
        methods = self.experiment.config["methods"]
        return self.scans(protocol) | {
            "scores": [self.scores(protocol, method) for method in methods],
            "matrices": [self.matrix(protocol, method) for method in methods],
            "fits": [self.fit(protocol, ALIGNER)] if ALIGNER in methods else [],
            "targets": self.models(self.experiment.searched(protocol)),
            "sources": self.models(self.experiment.scanned(protocol)),
        }

    def gallery(self, protocol: str) -> str:
        return self.layout.gallery.format(variant=self.experiment.folder, protocol=protocol)

    def _of_matrix(self, pattern: str, protocol: str, method: str) -> str:
        return self._one(pattern, Experiment.matrix_basis, protocol=protocol, method=method)

    def _one(self, pattern: str, basis: Callable[..., object], **wildcards: str) -> str:
        return pattern.format(**self._wildcards(basis, **wildcards))

    def _each(
        self, keys: list[str], pattern: str, basis: Callable[..., object], **wildcards: str
    ) -> list[str]:
        wildcards = self._wildcards(basis, **wildcards)
        return [pattern.format(model=key, **wildcards) for key in keys]

    def _wildcards(self, basis: Callable[..., object], **wildcards: str) -> dict[str, str]:
        """These, and the `variant` that holds the file."""
        alike = (
            other
            for other in self._earlier
            if basis(other, **wildcards) == basis(self.experiment, **wildcards)
        )
        return wildcards | {"variant": next(alike, self.experiment).folder}
