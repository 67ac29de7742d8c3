"""From models and scans to distance matrices. These rules serve every method."""


rule describe_target:
    input:
        model=MODEL,
        shared=lambda w: expand(TARGET, describer=needs(DESCRIBERS[w.describer]), model=w.model),
    output:
        output=TARGET,
    params:
        lambda w: settings("describe_target", describer=DESCRIBERS[w.describer]),
    run:
        execute(params, input, output)


rule describe_queries:
    input:
        scans=lambda w: scan_files(DESCRIBERS[w.describer], w.protocol, w.model),
    output:
        output=QUERIES,
    params:
        lambda w: settings("describe_queries", describer=DESCRIBERS[w.describer], keep=KEEP),
    run:
        execute(params, input, output)


rule fit_method:
    input:
        targets=lambda w: expand(TARGET, describer=METHODS[w.method].describer.name, model=MODELS),
    output:
        output=FIT,
    params:
        lambda w: settings("fit", method=METHODS[w.method]),
    run:
        execute(params, input, output)


rule compute_distances:
    input:
        fit=FIT,
        queries=batch_files,
    output:
        output=DISTANCES,
    params:
        lambda w: settings("distances", method=METHODS[w.method], keep=KEEP, targets=len(MODELS)),
    run:
        execute(params, input, output)


rule join_matrix:
    input:
        batches=expand(DISTANCES, batch=range(len(BATCHES)), allow_missing=True),
    output:
        output=MATRIX,
    wildcard_constraints:
        method="|".join(METHODS),
    params:
        lambda w: settings("matrix", seed=CONFIG["seed"]),
    run:
        execute(params, input, output)
