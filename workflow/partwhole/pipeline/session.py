"""One call of Snakemake, from reading the config to printing the leaderboard.

What we need of Snakemake's internals is here, in `runner/console.py`, and at the end of the Snakefile.
"""

import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake.io import IOFile
from snakemake.settings.enums import Quietness

from partwhole.correspondence.recipe import BUNDLED_BODIES, LAYERS, Plan
from partwhole.errors import InputError
from partwhole.methods.contract import Method
from partwhole.methods.ransac import Ransac, load_open3d
from partwhole.pipeline.plan.folder import ResultsFolder
from partwhole.pipeline.plan.shapes import Shapes
from partwhole.pipeline.plan.stale import Agenda, needs_correspondence, needs_retrieval, stale_tables
from partwhole.pipeline.plan.study import DEMO, Study
from partwhole.pipeline.runner.console import Console
from partwhole.pipeline.runner.workers import run_job
from partwhole.report.tables import read_csv
from partwhole.report.terminal import leaderboard, text_table
from partwhole.settings import Config

MAX_TRAINING_THREADS = 4
RETRIEVAL, CORRESPONDENCE = "dataset", "correspondence.dataset"


@contextmanager
def refusing() -> Iterator[None]:
    """End with the complaint alone, where Snakemake would add a traceback."""
    try:
        yield
    except InputError as error:
        sys.exit("\n".join(f"partwhole: {line}" for line in str(error).splitlines()))


def execute(job: str, files: Mapping[str, Any], log: str) -> None:
    if failure := run_job(job, files, log):
        raise WorkflowError(f"partwhole: {failure}\nThe job's log is {log}")


class Session:
    def __init__(self, workflow: Any, config: Config) -> None:
        self._workflow, self._home = workflow, Path(workflow.basedir)
        self._dry_run = workflow.output_settings.dryrun
        with refusing():
            self.study = Study(config, self._home, self._dry_run)
        self.folder = ResultsFolder(self.study.layout.results, workflow.is_main_process)
        self.plan = Plan.from_config(self.study.config)
        self._console = Console(when_idle=self._show_results)

    # For the rules. These wait to be asked, so that neither benchmark needs the other's data or libraries.

    @cached_property
    def retrieval_token(self) -> str:
        if self._datasets[RETRIEVAL] == DEMO and "dataset" not in self._given:
            meshes = {model.path for model in self.study.models.values()}
            self._keep_other_results(RETRIEVAL, f"dataset={DEMO}", meshes)
        return self._token()

    @cached_property
    def correspondence_token(self) -> str:
        given = self._given.get("correspondence", {})
        if self._datasets[CORRESPONDENCE] == BUNDLED_BODIES and "dataset" not in given:
            self._keep_other_results(CORRESPONDENCE, f"'correspondence={{dataset: {BUNDLED_BODIES}}}'")
        return self._token()

    @cached_property
    def shapes(self) -> Shapes:
        bundled = self.plan.dataset == BUNDLED_BODIES
        with refusing():
            return Shapes(
                self._home / BUNDLED_BODIES if bundled else Path(self.plan.dataset).expanduser(), self.plan
            )

    def giving_parts(self, split: str) -> list[str]:
        with refusing():
            return self.shapes.needed(split)

    def usable(self, method: Method) -> Method:
        """The method, or else a refusal before any job starts, if it needs what is not installed."""
        if isinstance(method, Ransac):
            with refusing():
                load_open3d()
        return method

    def is_target(self, name: str) -> bool:
        return name in self._workflow.dag_settings.targets

    def training_threads(self) -> int:
        """Matchers share the cores: their matrices are small, so two jobs of one thread beat two of two."""
        alone = set(self._workflow.dag_settings.targets) == {"weights"}
        matchers = 1 if alone else len(set(self.plan.runs) & set(LAYERS)) or 1
        cores: int = self._workflow.cores or MAX_TRAINING_THREADS
        return max(1, min(MAX_TRAINING_THREADS, cores // matchers))

    # Snakemake's hooks. A dry run calls none.

    def start(self) -> None:
        layout, agenda = self.study.layout, self._agenda()
        in_use = {
            RETRIEVAL: needs_retrieval(layout, agenda),
            CORRESPONDENCE: needs_correspondence(layout, agenda),
        }
        with refusing():
            self.folder.claim({key: dataset for key, dataset in self._datasets.items() if in_use[key]})
            self.study.preflight.remember()
        self._remove(stale_tables(layout, agenda), agenda)
        if self._workflow.executor_plugin.common_settings.local_exec:
            # With a rate limit, each job leaves a timer that wakes the scheduler every second for good.
            self._workflow.scheduler.job_rate_limiter = None
        output = self._workflow.output_settings
        if Quietness.RULES in (output.quiet or ()) and not output.verbose:
            self._console.hush()

    def succeed(self) -> None:
        self._console.close()
        self._show_results()

    def fail(self) -> None:
        self._console.speak()

    @property
    def _given(self) -> Config:
        """What `--config` and `--configfile` set."""
        return self._workflow.config_settings.overwrite_config

    @cached_property
    def _datasets(self) -> dict[str, str]:
        """As the results folder records them: a bundled one by its name, any other by its whole path."""

        def recorded(name: str, bundled: str) -> str:
            path = Path(name).expanduser().resolve()
            return bundled if name == bundled or path == (self._home / bundled).resolve() else str(path)

        return {
            RETRIEVAL: recorded(self.study.config["dataset"], DEMO),
            CORRESPONDENCE: recorded(self.plan.dataset, BUNDLED_BODIES),
        }

    def _token(self) -> str:
        if self._workflow.is_main_process and not self._dry_run:
            with refusing():
                self.folder.outdate_unknown_results()
        return str(self.folder.token)

    def _keep_other_results(self, key: str, setting: str, meshes: set[str] | None = None) -> None:
        """Stop a run that only fell back on a bundled data set from replacing what a user's own gave."""
        with refusing():
            if other := self.folder.other_dataset(key, self._datasets[key], meshes):
                raise InputError(
                    f"{self.folder.path} holds the results of {other}, which this run would replace\n"
                    f"to go on with that data set, set {key} as before\n"
                    "to keep them and run the bundled one, add --config results=ANOTHER_FOLDER\n"
                    f"to replace them, add --config {setting}"
                )

    def _agenda(self) -> Agenda:
        dag = self._workflow.dag
        return Agenda(
            needed={str(file) for job in dag.jobs for file in job.output},
            rewritten={str(file) for job in dag.needrun_jobs() for file in job.output},
            sources=lambda file: self._workflow.persistence.input(IOFile(file)),
        )

    def _remove(self, tables: list[Path], agenda: Agenda) -> None:
        for table in tables:
            shutil.rmtree(table) if table.is_dir() else table.unlink()
        remade = set(map(Path, agenda.rewritten))
        if gone := [table.relative_to(self.folder.path) for table in tables if table not in remade]:
            names = ", ".join(dict.fromkeys(table.parts[0] for table in gone))
            print(
                f"partwhole: removed the tables and reports that this run outdates: {names}", file=sys.stderr
            )

    def _show_results(self) -> None:
        quiet = self._workflow.output_settings.quiet or ()
        if self._dry_run or Quietness.ALL in quiet or not self._workflow.is_main_process:
            return
        layout, needed = self.study.layout, self._agenda().needed
        of_methods = [
            layout.method_tables["metrics"].format(method=name) for name in self.study.method_targets()
        ]
        retrieval = [layout.tables["metrics"]] if layout.tables["metrics"] in needed else of_methods
        tables = [file for file in retrieval if file in needed and Path(file).exists()]
        if tables:
            print(leaderboard([row for file in tables for row in read_csv(Path(file))]))
        if (matched := layout.matching_tables["metrics"]) in needed and Path(matched).exists():
            print(text_table(read_csv(Path(matched))))
            tables.append(matched)
        for file in tables:
            print(f"Table: {file}")
        if layout.report in needed:
            print(f"Report: {layout.report}")
