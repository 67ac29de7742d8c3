# From models and scans to distance matrices. These rules serve every method.


rule describe_target:
    input:
        model=PATHS.model,
        shared=lambda w: files(w).to_describe_target(w.describer, w.model),
    output:
        output=PATHS.target,
    log:
        PATHS.log(PATHS.target),
    params:
        lambda w: job("methods.describe_target", describer=settings(w).describers[w.describer]),
    run:
        execute(params, log, input, output)


rule describe_queries:
    input:
        unpack(lambda w: files(w).to_describe_queries(w.scanner, w.describer, [w.model])),
    output:
        output=PATHS.queries,
    log:
        PATHS.log(PATHS.queries),
    params:
        lambda w: job(
            "methods.describe_queries", describer=settings(w).describers[w.describer], keep=settings(w).keep
        ),
    run:
        execute(params, log, input, output)


rule fit_method:
    input:
        targets=lambda w: files(w).to_fit(w.collection, w.method),
    output:
        output=PATHS.fit,
    log:
        PATHS.log(PATHS.fit),
    params:
        lambda w: job("methods.fit", method=SESSION.usable(settings(w).methods[w.method])),
    run:
        execute(params, log, input, output)


rule compute_distances:
    input:
        unpack(lambda w: files(w).to_compare(w.protocol, w.method, int(w.batch))),
        fit=lambda w: files(w).fit(w.protocol, w.method),
    output:
        output=PATHS.distances,
    log:
        PATHS.log(PATHS.distances),
    params:
        lambda w: job(
            "methods.compute_distances",
            method=settings(w).methods[w.method],
            keep=settings(w).keep,
            targets=len(settings(w).searched(w.protocol)),
        ),
    run:
        execute(params, log, input, output)


rule join_matrix:
    input:
        batches=lambda w: files(w).distances(w.protocol, w.method),
    output:
        output=PATHS.matrix,
    log:
        PATHS.log(PATHS.matrix),
    wildcard_constraints:
        method="|".join(STUDY.main.methods),
    params:
        lambda w: job("methods.join_matrix", seed=settings(w).seed),
    run:
        execute(params, log, input, output)
