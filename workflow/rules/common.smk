"""The checked config, the models, and where each stage's files go."""

import sys
from pathlib import Path

from partwhole.errors import InputError
from partwhole.evaluation.fusion import Fusion
from partwhole.methods.registry import build_method, describers, method_names
from partwhole.stages.config import checked, load_schema
from partwhole.stages.jobs import settings
from partwhole.stages.plan import batches, find_models
from partwhole.stages.queries import QueryFilter
from partwhole.stages.workers import run_job
from snakemake.exceptions import WorkflowError

HOME = Path(workflow.basedir) / "workflow"

try:
    CONFIG = checked(config, load_schema(HOME / "schemas/config.schema.yaml"))
    # The bundled demo is found from any working folder.
    DATASET = HOME / "demo" if CONFIG["dataset"] == "workflow/demo" else Path(CONFIG["dataset"]).expanduser()
    MODELS = find_models(DATASET)
except InputError as error:
    sys.exit(f"partwhole: {error}")

PROTOCOLS = CONFIG["protocols"]
BATCHES = batches(list(MODELS))
METHODS = {name: build_method(name, CONFIG) for name in method_names()}
DESCRIBERS = {name: part for method in METHODS.values() for name, part in describers(method).items()}
FUSION = Fusion.from_config(CONFIG)
KEEP = QueryFilter.from_config(CONFIG)

RESULTS = str(Path(CONFIG["results"]).expanduser())
MODEL = RESULTS + "/cache/models/{model}.h5"
RAYS = RESULTS + "/cache/rays/{protocol}/{model}.h5"
MESHES = RESULTS + "/cache/meshes/{protocol}/{model}.h5"
TARGET = RESULTS + "/cache/targets/{describer}/{model}.h5"
QUERIES = RESULTS + "/cache/queries/{protocol}/{describer}/{model}.h5"
FIT = RESULTS + "/cache/fits/{method}.h5"
DISTANCES = RESULTS + "/cache/distances/{protocol}/{method}/{batch}.h5"
SCORES = RESULTS + "/cache/scores/{protocol}/{method}.h5"
MATRIX = RESULTS + "/matrices/{protocol}/{method}.h5"
FUSED = RESULTS + "/matrices/{protocol}/fusion.h5"
SWEEP = RESULTS + "/fusion/{protocol}_sweep.csv"
TRUTH = RESULTS + "/matrices/{protocol}/truth.h5"


wildcard_constraints:
    model=r"\w+-[0-9a-f]+",
    protocol=r"\w+",
    describer="|".join(DESCRIBERS),
    method="|".join([*METHODS, "fusion"]),
    batch=r"\d+",


def execute(params, input, output):
    """Call the stage that `params` names. The rule's files become its keyword arguments."""
    if failure := run_job(params[0], {**input, **output}):
        raise WorkflowError(f"partwhole: {failure}")


def tables(folder):
    return {
        "metrics": f"{folder}/metrics.csv",
        "classes": f"{folder}/per_class.csv",
        "curves": f"{folder}/precision_recall.csv",
    }


def needs(describer):
    return [part.name for part in describer.needs()]


def scan_files(describer, protocol, model):
    """What a describer reads to describe one model's scans."""
    return expand([RAYS, MESHES], protocol=protocol, model=model) + expand(
        QUERIES, protocol=protocol, model=model, describer=needs(describer)
    )


def batch_files(wildcards):
    describer, models = METHODS[wildcards.method].describer, BATCHES[int(wildcards.batch)]
    if describer.stores_queries:
        return expand(QUERIES, protocol=wildcards.protocol, describer=describer.name, model=models)
    return [file for model in models for file in scan_files(describer, wildcards.protocol, model)]
