# From a collection with ground truth to trained matchers and their errors.

from partwhole.correspondence.datasets.parts import Cutter
from partwhole.correspondence.recipe import BUNDLED_WEIGHTS, LAYERS, MODES, Objective, Resolution, Schedule

CUTTER = Cutter.from_config(CONFIG)
RESOLUTION = Resolution.from_config(CONFIG)
OBJECTIVE = Objective.from_config(CONFIG)
SCHEDULE = Schedule.from_config(CONFIG)


rule sample_shapes:
    input:
        lambda w: SESSION.correspondence_token,
    output:
        output=PATHS.sampled,
    log:
        PATHS.log(PATHS.sampled),
    params:
        lambda w: job(
            "correspondence.sample_shapes",
            **SESSION.shapes.job(w.model),
            cutter=CUTTER,
            resolution=RESOLUTION,
            seed=CONFIG["seed"],
        ),
    run:
        execute(params, log, output)


rule cut_test_shapes:
    input:
        lambda w: SESSION.correspondence_token,
    output:
        output=PATHS.cut,
    log:
        PATHS.log(PATHS.cut),
    params:
        lambda w: job(
            "correspondence.cut_test_shapes",
            **SESSION.shapes.job(w.model),
            cutter=CUTTER,
            seed=CONFIG["seed"],
        ),
    run:
        execute(params, log, output)


rule train_compass:
    input:
        training=lambda w: expand(PATHS.sampled, model=SESSION.giving_parts("training")),
    output:
        output=PATHS.classifier,
    log:
        PATHS.log(PATHS.classifier),
    threads: lambda w: SESSION.training_threads()
    params:
        lambda w: job("correspondence.train_classifier", schedule=SCHEDULE),
    run:
        execute(params, log, input, output, threads=threads)


rule train_matcher:
    input:
        classifier=PATHS.classifier,
        training=lambda w: expand(PATHS.sampled, model=SESSION.giving_parts("training")),
        validation=lambda w: expand(PATHS.sampled, model=SESSION.shapes.keys("validation")),
    output:
        output=PATHS.weights,
        history=PATHS.history,
    log:
        PATHS.log(PATHS.history),
    wildcard_constraints:
        run="|".join(LAYERS),
    threads: lambda w: SESSION.training_threads()
    params:
        lambda w: job(
            "correspondence.train_matcher",
            layer=w.run,
            objective=OBJECTIVE,
            schedule=SCHEDULE,
            resolution=RESOLUTION,
        ),
    run:
        execute(params, log, input, output, threads=threads)


rule match_parts:
    input:
        weights=lambda w: str(BUNDLED_WEIGHTS) if w.run == "bundled" else PATHS.weights.format(run=w.run),
        wholes=lambda w: expand(PATHS.cut, model=SESSION.shapes.wholes_for(w.model)),
        parts=PATHS.cut,
    output:
        output=PATHS.matches,
    log:
        PATHS.log(PATHS.matches),
    wildcard_constraints:
        mode="|".join(MODES),
    params:
        lambda w: job("correspondence.match_parts", run=w.run, mode=w.mode, seed=CONFIG["seed"]),
    run:
        execute(params, log, input, output)


rule score_matches:
    input:
        matches=lambda w: expand(
            PATHS.matches, run=SESSION.plan.runs, mode=SESSION.plan.modes, model=SESSION.giving_parts("test")
        ),
        shapes=lambda w: expand(PATHS.cut, model=SESSION.shapes.keys("test")),
    output:
        **PATHS.matching_tables,
        figures=directory(PATHS.matching_figures),
    log:
        PATHS.log(PATHS.matching_tables["metrics"]),
    params:
        lambda w: job("correspondence.score_matches"),
    run:
        execute(params, log, input, output)
