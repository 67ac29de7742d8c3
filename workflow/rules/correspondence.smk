"""From a collection with ground truth to trained matchers and their errors."""

from functools import cache

from partwhole.correspondence.datasets.parts import Cutter
from partwhole.correspondence.recipe import BUNDLED_BODIES, BUNDLED_WEIGHTS, LAYERS, MODES
from partwhole.correspondence.recipe import Objective, Plan, Resolution, Schedule

PLAN, CUTTER, RESOLUTION = (kind.from_config(CONFIG) for kind in (Plan, Cutter, Resolution))
MATCHING = RESULTS + "/correspondence"
SAMPLED = RESULTS + "/cache/correspondence/sampled/{model}.h5"
CUT = RESULTS + "/cache/correspondence/test/{model}.h5"
MATCHES = RESULTS + "/cache/correspondence/matches/{run}/{mode}/{model}.h5"
WEIGHTS = MATCHING + "/weights/{run}.h5"


@cache
def shapes():
    """Found only when a rule asks, so that retrieval needs neither these shapes nor PyTorch."""
    from partwhole.pipeline.plan.shapes import Shapes

    with refusing():
        return Shapes(HOME / "bodies" if PLAN.dataset == BUNDLED_BODIES else Path(PLAN.dataset).expanduser(), PLAN)


def giving_parts(split):
    with refusing():
        return shapes().needed(split)


def training_threads(wildcards):
    """Matchers share the cores: their matrices are small, so two jobs of one thread end sooner than two of two."""
    alone = set(workflow.dag_settings.targets) == {"weights"}
    matchers = 1 if alone else len(set(PLAN.runs) & set(LAYERS)) or 1
    return max(1, min(4, (workflow.cores or 4) // matchers))


rule sample_shapes:
    input:
        TOKEN,
    output:
        output=SAMPLED,
    params:
        lambda w: settings("sample_shapes", **shapes().job(w.model), cutter=CUTTER, resolution=RESOLUTION, seed=CONFIG["seed"]),
    run:
        execute(params, {}, output)


rule cut_test_shapes:
    input:
        TOKEN,
    output:
        output=CUT,
    params:
        lambda w: settings("cut_shapes", **shapes().job(w.model), cutter=CUTTER, seed=CONFIG["seed"]),
    run:
        execute(params, {}, output)


rule train_compass:
    input:
        training=lambda w: expand(SAMPLED, model=giving_parts("training")),
    output:
        output=RESULTS + "/cache/correspondence/compass.h5",
    params:
        lambda w: settings("train_compass", schedule=Schedule.from_config(CONFIG)),
    threads: training_threads
    run:
        execute(params, input, output, threads=threads)


rule train_matcher:
    input:
        compass=rules.train_compass.output.output,
        training=lambda w: expand(SAMPLED, model=giving_parts("training")),
        validation=lambda w: expand(SAMPLED, model=shapes().keys("validation")),
    output:
        output=WEIGHTS,
        history=MATCHING + "/training/{run}.csv",
    wildcard_constraints:
        run="|".join(LAYERS),
    params:
        lambda w: settings(
            "train",
            layer=w.run,
            objective=Objective.from_config(CONFIG),
            schedule=Schedule.from_config(CONFIG),
            resolution=RESOLUTION,
        ),
    threads: training_threads
    run:
        execute(params, input, output, threads=threads)


rule match_parts:
    input:
        weights=lambda w: str(BUNDLED_WEIGHTS) if w.run == "bundled" else WEIGHTS.format(run=w.run),
        wholes=lambda w: expand(CUT, model=shapes().wholes_for(w.model)),
        parts=CUT,
    output:
        output=MATCHES,
    wildcard_constraints:
        mode="|".join(MODES),
    params:
        lambda w: settings("match_parts", name=w.run, mode=w.mode, seed=CONFIG["seed"]),
    run:
        execute(params, input, output)


rule score_matches:
    input:
        matches=lambda w: expand(MATCHES, run=PLAN.runs, mode=PLAN.modes, model=giving_parts("test")),
        shapes=lambda w: expand(CUT, model=shapes().keys("test")),
    output:
        metrics=MATCHING + "/metrics.csv",
        pairs=MATCHING + "/per_pair.csv",
        curves=MATCHING + "/pck.csv",
        figures=directory(MATCHING + "/figures"),
    params:
        lambda w: settings("score_matches"),
    run:
        execute(params, input, output)
