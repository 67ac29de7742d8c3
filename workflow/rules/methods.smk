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
        scans=lambda w: scan_files(DESCRIBERS[w.describer], w.scanner, w.model),
    output:
        output=QUERIES,
    params:
        lambda w: settings("describe_queries", describer=DESCRIBERS[w.describer], keep=KEEP),
    run:
        execute(params, input, output)


rule fit_method:
    input:
        targets=lambda w: expand(TARGET, describer=METHODS[w.method].describer.name, model=COLLECTIONS[w.collection]),
    output:
        output=FIT,
    params:
        lambda w: settings("fit", method=METHODS[w.method]),
    run:
        execute(params, input, output)


rule compute_distances:
    input:
        fit=lambda w: FIT.format(collection=collection(w.protocol), method=w.method),
        queries=batch_files,
    output:
        output=DISTANCES,
    params:
        lambda w: settings(
            "distances", method=METHODS[w.method], keep=KEEP, targets=len(COLLECTIONS[collection(w.protocol)])
        ),
    run:
        execute(params, input, output)


rule join_matrix:
    input:
        batches=lambda w: expand(DISTANCES, batch=range(len(batches(scanned(w.protocol)))), **w),
    output:
        output=MATRIX,
    wildcard_constraints:
        method="|".join(METHODS),
    params:
        lambda w: settings("matrix", seed=CONFIG["seed"]),
    run:
        execute(params, input, output)
