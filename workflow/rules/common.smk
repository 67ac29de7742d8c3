"""The checked config, the models, and where each stage's files go."""

import sys
from contextlib import contextmanager
from pathlib import Path

from partwhole.errors import InputError
from partwhole.evaluation.fusion import Fusion
from partwhole.methods.registry import build_method, describers, method_names
from partwhole.scanning.raycast import PROTOCOLS as SCANNER_OF
from partwhole.pipeline.plan.config import checked, load_schema
from partwhole.pipeline.runner.jobs import settings
from partwhole.pipeline.plan.models import batches, find_models, split_unseen
from partwhole.pipeline.plan.preflight import lock_results, pair_with_records, readable
from partwhole.pipeline.steps.queries import QueryFilter
from partwhole.pipeline.runner.workers import run_job
from snakemake.exceptions import WorkflowError

HOME = Path(workflow.basedir) / "workflow"


@contextmanager
def refusing():
    """End with the complaint alone, where Snakemake would add a traceback."""
    try:
        yield
    except InputError as error:
        sys.exit("\n".join(f"partwhole: {line}" for line in str(error).splitlines()))


with refusing():
    CONFIG = checked(config, load_schema(HOME / "schemas/config.schema.yaml"))
    # The bundled demo is found from any working folder.
    DATASET = HOME / "demo" if CONFIG["dataset"] == "workflow/demo" else Path(CONFIG["dataset"]).expanduser()
    RESULTS = str(Path(CONFIG["results"]).expanduser())
    if Path(RESULTS).resolve().is_relative_to(DATASET.resolve()):
        raise InputError(f"config: results: {RESULTS} must not be inside the data set")
    MODELS, SKIPPED = readable(find_models(DATASET), Path(RESULTS, "cache/checked.json"), CONFIG["skip_unreadable"])
    if "official" in CONFIG["protocols"] and not any(model.official_scans() for model in MODELS.values()):
        raise InputError(f"{DATASET}: holds no scans in views_20 folders, which the protocol official needs")
    TOKEN = pair_with_records(Path(RESULTS))
    HALF, OTHER_HALF = split_unseen(MODELS, CONFIG["seed"])
    if "unseen" in CONFIG["protocols"] and not OTHER_HALF:
        raise InputError("the protocol unseen needs a class with two models or more")

COLLECTIONS = {"all": list(MODELS), "half": HALF}
OFFICIAL = [key for key, model in MODELS.items() if model.official_scans()] if "official" in CONFIG["protocols"] else []
PROTOCOLS = CONFIG["protocols"]
USED_SCANNERS = sorted({SCANNER_OF[protocol] for protocol in PROTOCOLS})
METHODS = {name: build_method(name, CONFIG) for name in method_names()}
DESCRIBERS = {name: part for method in METHODS.values() for name, part in describers(method).items()}
FUSION = Fusion.from_config(CONFIG)
OUTSIDE = CONFIG["outside"]
KEEP = QueryFilter.from_config(CONFIG)

MODEL = RESULTS + "/cache/models/{model}.h5"
RAYS = RESULTS + "/cache/rays/{scanner}/{model}.h5"
MESHES = RESULTS + "/cache/meshes/{scanner}/{model}.h5"
TARGET = RESULTS + "/cache/targets/{describer}/{model}.h5"
QUERIES = RESULTS + "/cache/queries/{scanner}/{describer}/{model}.h5"
FIT = RESULTS + "/cache/fits/{collection}/{method}.h5"
DISTANCES = RESULTS + "/cache/distances/{protocol}/{method}/{batch}.h5"
SCORES = RESULTS + "/cache/scores/{protocol}/{method}.h5"
MATRIX = RESULTS + "/matrices/{protocol}/{method}.h5"
FUSED = RESULTS + "/matrices/{protocol}/fusion.h5"
SWEEP = RESULTS + "/fusion/{protocol}_sweep.csv"
TRUTH = RESULTS + "/matrices/{protocol}/truth.h5"


wildcard_constraints:
    model=r"\w+-[0-9a-f]+",
    protocol=r"\w+",
    scanner=r"\w+",
    collection="all|half",
    describer="|".join(DESCRIBERS),
    method="|".join([*METHODS, *OUTSIDE, "fusion"]),
    batch=r"\d+",


onstart:
    if workflow.executor_plugin.common_settings.local_exec:
        # With a rate limit, each finished job leaves a timer that wakes the scheduler every second for good.
        workflow.scheduler.job_rate_limiter = None
    try:
        lock_results(Path(RESULTS))
    except InputError as error:
        raise WorkflowError(f"partwhole: {error}")


def execute(params, input, output, **more):
    """Call the stage that `params` names. The rule's files become its keyword arguments."""
    if failure := run_job(params[0], {**input, **output, **more}):
        raise WorkflowError(f"partwhole: {failure}")


def tables(folder):
    return {
        "metrics": f"{folder}/metrics.csv",
        "classes": f"{folder}/per_class.csv",
        "kinds": f"{folder}/per_kind.csv",
        "curves": f"{folder}/precision_recall.csv",
    }


def needs(describer):
    return [part.name for part in describer.needs()]


def collection(protocol):
    """The name of the set of models that a protocol searches."""
    return "half" if protocol == "unseen" else "all"


def scanned(protocol):
    if protocol == "official":
        return OFFICIAL
    return OTHER_HALF if protocol == "unseen" else list(MODELS)


def of_scans(pattern, protocol, models=None, **wildcards):
    """A stage's files for the scans of some models, by default all that the protocol scans."""
    return expand(pattern, scanner=SCANNER_OF[protocol], model=models or scanned(protocol), **wildcards)


def scan_files(describer, protocol, model):
    """What a describer reads to describe one model's scans."""
    return of_scans([RAYS, MESHES], protocol, [model]) + of_scans(QUERIES, protocol, [model], describer=needs(describer))


def batch_files(w):
    describer, models = METHODS[w.method].describer, batches(scanned(w.protocol))[int(w.batch)]
    if describer.stores_queries:
        return of_scans(QUERIES, w.protocol, models, describer=describer.name)
    return [file for model in models for file in scan_files(describer, w.protocol, model)]
