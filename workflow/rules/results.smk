"""From matrices to measures and the report."""

from partwhole.stages.plan import examples, labels_hash

# Fusion joins the results whenever all that it needs is there.
WITH_FUSION = set(FUSION.methods()) <= set(CONFIG["methods"])
ALL_SCORES = expand(SCORES, protocol=PROTOCOLS, method=CONFIG["methods"] + ["fusion"] * WITH_FUSION)
EXAMPLES = examples(MODELS)


rule list_truth:
    input:
        rays=expand(RAYS, model=MODELS, allow_missing=True),
        meshes=expand(MESHES, model=MODELS, allow_missing=True),
    output:
        output=TRUTH,
    params:
        lambda w: settings("truth", watch=labels_hash(MODELS), dataset=str(DATASET.resolve()), keep=KEEP),
    run:
        execute(params, input, output)


rule fuse_runs:
    input:
        truth=TRUTH,
        matrices=expand(MATRIX, method=FUSION.methods(), allow_missing=True),
    output:
        output=FUSED,
        sweep=SWEEP,
    params:
        lambda w: settings("fuse", fusion=FUSION),
    run:
        execute(params, input, output)


rule score_matrix:
    input:
        truth=TRUTH,
        matrix=MATRIX,
    output:
        output=SCORES,
    params:
        lambda w: settings("score", protocol=w.protocol, method=w.method),
    run:
        execute(params, input, output)


rule write_metrics:
    input:
        scores=ALL_SCORES,
    output:
        **tables(RESULTS),
    params:
        lambda w: settings("metrics"),
    run:
        execute(params, input, output)


use rule write_metrics as write_method_metrics with:
    input:
        scores=expand(SCORES, protocol=PROTOCOLS, allow_missing=True),
    output:
        **tables(RESULTS + "/methods/{method}"),


rule write_report:
    input:
        scores=ALL_SCORES,
        sweeps=expand(SWEEP, protocol=PROTOCOLS * WITH_FUSION),
        truths=expand(TRUTH, protocol=PROTOCOLS),
        models=expand(MODEL, model=EXAMPLES.values()),
        rays=expand(RAYS, protocol=PROTOCOLS[0], model=EXAMPLES.values()),
        meshes=expand(MESHES, protocol=PROTOCOLS[0], model=EXAMPLES.values()),
    output:
        output=RESULTS + "/report.html",
    params:
        lambda w: settings("report", config=CONFIG, labels=list(EXAMPLES)),
    run:
        execute(params, input, output)
