"""All that a run could make: a data set, under the main settings and under each variant."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from partwhole.errors import InputError
from partwhole.pipeline.plan.config import checked, load_schema, variant_configs
from partwhole.pipeline.plan.experiment import FUSION, Experiment
from partwhole.pipeline.plan.layout import Files, Layout
from partwhole.pipeline.plan.models import examples, find_models
from partwhole.pipeline.plan.preflight import Preflight
from partwhole.settings import Config

DEMO = "workflow/demo"


class Entry(NamedTuple):
    """A method's place in the tables."""

    files: Files
    protocol: str
    method: str


class Study:
    def __init__(self, config: Config, home: Path, dry_run: bool) -> None:
        """`home` is the folder of the Snakefile."""
        schema = load_schema(home / "workflow/schemas/config.schema.yaml")
        self.config = checked(config, schema)
        configs = {"": self.config} | variant_configs(self.config, schema)
        # The bundled demo is found from any working folder.
        self.dataset = (
            home / DEMO if self.config["dataset"] == DEMO else Path(self.config["dataset"]).expanduser()
        )
        self.layout = Layout(results := Path(self.config["results"]).expanduser())
        if results.resolve().is_relative_to(self.dataset.resolve()):
            raise InputError(f"config: results: {results} must not be inside the data set")

        self.preflight = Preflight(find_models(self.dataset), results / "cache/checked.json")
        self._deal_with_faults(dry_run)
        self.models = self.preflight.readable
        self.experiments = [Experiment(name, each, self.models) for name, each in configs.items()]
        self.main = self.experiments[0]
        if any("official" in each.protocols and not each.scanned("official") for each in self.experiments):
            raise InputError(
                f"{self.dataset}: holds no scans in views_20 folders, which the protocol official needs"
            )
        # By the wildcard `variant`
        self.files = {each.folder: Files(self.layout, each, self.experiments) for each in self.experiments}

    def _deal_with_faults(self, dry_run: bool) -> None:
        if self.preflight.causes and not dry_run:
            self.preflight.remember()
        self.preflight.refuse_faults(self.config["skip_unreadable"])
        for cause in self.preflight.causes:
            print(f"partwhole: skipped {cause}", file=sys.stderr)

    def method_targets(self) -> list[str]:
        """The methods that can be asked for alone."""
        return [*self.main.methods, FUSION]

    def outside_names(self) -> list[str]:
        return sorted({name for each in self.experiments for name in each.config["outside"]})

    def matrix_names(self) -> list[str]:
        """Of all that could be re-ranked."""
        return [*self.method_targets(), *self.outside_names()]

    def protocols(self) -> Iterator[tuple[Files, str]]:
        """Each protocol of each experiment."""
        for files in self.files.values():
            for protocol in files.experiment.protocols:
                yield files, protocol

    def scan_files(self, stage: str) -> list[str]:
        """The `rays` or the `meshes` of every model, under every protocol."""
        keys = list(self.models)
        return [file for files, protocol in self.protocols() for file in files.scans(protocol, keys)[stage]]

    def entries(self, only: str | None = None) -> list[Entry]:
        """Those of the main tables. Or `only` one method's, which `methods` need not list."""
        entries = []
        for files, protocol in self.protocols():
            methods = files.experiment.compared(protocol)
            if only:
                has_own_list = files.experiment.config["methods"] != self.config["methods"]
                methods = [] if has_own_list and only not in methods else [only]
            entries += [Entry(files, protocol, method) for method in files.experiment.with_reranked(methods)]
        return entries

    def variants(self, only: str | None = None) -> list[str]:
        """The name of each entry's variant."""
        return [entry.files.experiment.name for entry in self.entries(only)]

    def to_tabulate(self, only: str | None = None) -> dict[str, list[str]]:
        entries = self.entries(only)
        return {
            "scores": [files.scores(protocol, method) for files, protocol, method in entries],
            "truths": [files.truth(protocol) for files, protocol, _ in entries],
        }

    def examples(self) -> dict[str, str]:
        """The key of a scanned model of each class."""
        return examples({key: self.models[key] for key in self.main.scanned(self.main.protocols[0])})

    def to_report(self) -> dict[str, list[str]]:
        """A protocol's gallery and sweep are those of the first experiment that has one."""
        galleries: dict[str, str] = {}
        sweeps: dict[str, str] = {}
        for files, protocol, method in self.entries():
            galleries.setdefault(protocol, files.gallery(protocol))
            if method == FUSION:
                sweeps.setdefault(protocol, files.sweep(protocol))
        main, keys = self.files[""], list(self.examples().values())
        return {
            "galleries": list(galleries.values()),
            "sweeps": list(sweeps.values()),
            "models": main.models(keys),
            **main.scans(self.main.protocols[0], keys),
            **self.to_tabulate(),
        }
