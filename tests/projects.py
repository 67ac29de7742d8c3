"""A tiny data set with awkward names, in a folder of its own, and the real Snakemake to run on it."""

import csv
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml

from helpers import DEMO, ROOT

HOSTILE = "=1+1 <b>$x"
MESHES = {
    "chaises é/same name.ply": "chair/garden",
    "chaises é/it's {2}.ply": "chair/padded",
    f"{HOSTILE}/same name.ply": "quadruped/dog",
    f"{HOSTILE}/猫.ply": "quadruped/cat",
}
CONFIG = {
    "dataset": "my models",
    "results": "my results",
    "views": 3,
    "scan": {"resolution": 96},
    "keypoints": {"target_vertices": 2000},
    "support": {"samples": 3000},
    "viewfit": {"views": 80, "merges": 4},
}
TABLES = {"metrics.csv", "per_class.csv", "per_kind.csv", "precision_recall.csv", "paired_tests.csv"}


@dataclass
class Project:
    folder: Path
    messages: str = ""

    @classmethod
    def create(cls, folder, **config):
        project = cls(folder)
        for name, source in MESHES.items():
            project.add(name, source)
        (folder / "test.yaml").write_text(yaml.safe_dump(CONFIG | config))
        return project

    @property
    def results(self):
        return self.folder / "my results"

    @property
    def models(self):
        return self.folder / "my models"

    def add(self, name, source):
        (self.models / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(DEMO / f"{source}.ply", self.models / name)

    def start(self, *arguments, **options):
        """Python finds packages in the project's `code` folder first, if there is one."""
        command = [
            sys.executable,
            "-m",
            "snakemake",
            "-s",
            ROOT / "Snakefile",
            "--configfile",
            "test.yaml",
            "-c2",
        ]
        env = os.environ | {"PYTHONPATH": str(self.folder / "code")}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen([*command, *arguments], cwd=self.folder, env=env, **pipes, **options)

    def run(self, *arguments):
        """The files that a successful run wrote, but for its logs. `messages` has what it printed."""
        before, process = self._stamps(), self.start(*arguments)
        self.messages = process.communicate()[0]
        assert process.returncode == 0, self.messages
        changed = (path for path, stamp in self._stamps().items() if before.get(path) != stamp)
        return {path.relative_to(self.results).as_posix() for path in changed}

    def fail(self, *arguments, **options):
        """The messages of a run that fails."""
        process = self.start(*arguments, **options)
        messages = process.communicate()[0]
        assert process.returncode == 1, messages
        return messages

    def table(self, name="metrics.csv"):
        with (self.results / name).open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def measures(self):
        return [
            {name: cell for name, cell in row.items() if not name.endswith("_ms")} for row in self.table()
        ]

    def _stamps(self):
        files = (path for path in self.results.rglob("*.*") if path.suffix not in (".json", ".log"))
        return {path: path.stat().st_mtime_ns for path in files if path.is_file()}
