# From matrices to measures.

from partwhole.pipeline.plan.experiment import ALIGNER
from partwhole.pipeline.plan.models import labels_hash


rule list_truth:
    input:
        unpack(lambda w: files(w).scans(w.protocol)),
    output:
        output=PATHS.truth,
    log:
        PATHS.log(PATHS.truth),
    params:
        lambda w: job(
            "results.list_truth",
            watch=labels_hash(MODELS),
            dataset=str(STUDY.dataset.resolve()),
            keep=settings(w).keep,
            targets=settings(w).searched(w.protocol),
        ),
    run:
        execute(params, log, input, output)


rule fuse_runs:
    input:
        truth=lambda w: files(w).truth(w.protocol),
        matrices=lambda w: [files(w).matrix(w.protocol, method) for method in settings(w).fusion.methods()],
    output:
        output=PATHS.fused,
        sweep=PATHS.sweep,
    log:
        PATHS.log(PATHS.fused),
    params:
        lambda w: job("results.fuse", fusion=settings(w).fusion),
    run:
        execute(params, log, input, output)


rule link_models:
    input:
        targets=lambda w: files(w).to_fit(w.collection, ALIGNER),
    output:
        output=PATHS.graph,
    log:
        PATHS.log(PATHS.graph),
    params:
        lambda w: job("results.link_models"),
    run:
        execute(params, log, input, output)


rule rerank_matrix:
    input:
        matrix=lambda w: files(w).matrix(w.protocol, w.source),
        graph=lambda w: files(w).graph(w.protocol),
    output:
        output=PATHS.reranked,
    log:
        PATHS.log(PATHS.reranked),
    params:
        lambda w: job("results.rerank_matrix", method=w.source),
    run:
        execute(params, log, input, output)


rule score_matrix:
    input:
        truth=lambda w: files(w).truth(w.protocol),
        matrix=PATHS.matrix,
    output:
        output=PATHS.scores,
    log:
        PATHS.log(PATHS.scores),
    params:
        lambda w: job("results.score", method=w.method.removesuffix(SUFFIX)),
    run:
        execute(params, log, input, output)


rule write_metrics:
    input:
        unpack(lambda w: STUDY.to_tabulate(w.get("method"))),
    output:
        **PATHS.tables,
    log:
        PATHS.log(PATHS.tables["metrics"]),
    params:
        lambda w: job("results.write_metrics", variants=STUDY.variants(w.get("method"))),
    run:
        execute(params, log, input, output)


use rule write_metrics as write_method_metrics with:
    output:
        **PATHS.method_tables,
    log:
        PATHS.log(PATHS.method_tables["metrics"]),
