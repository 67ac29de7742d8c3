"""From matrices to measures and the report."""

from partwhole.stages.plan import examples, labels_hash

ALL_SCORES = expand(SCORES, protocol=PROTOCOLS, method=CONFIG["methods"])
EXAMPLES = examples(MODELS)


rule list_truth:
    input:
        rays=expand(RAYS, model=MODELS, allow_missing=True),
        meshes=expand(MESHES, model=MODELS, allow_missing=True),
    output:
        TRUTH,
    params:
        lambda w: settings("truth", watch=labels_hash(MODELS), dataset=str(DATASET.resolve()), keep=KEEP),
    shell:
        "{STAGE} truth {params:q} --rays {input.rays:q} --meshes {input.meshes:q} --output {output:q}"


rule score_matrix:
    input:
        truth=TRUTH,
        matrix=MATRIX,
    output:
        SCORES,
    params:
        lambda w: settings("score", protocol=w.protocol, method=w.method),
    shell:
        "{STAGE} score {params:q} --truth {input.truth:q} --matrix {input.matrix:q} --output {output:q}"


rule write_metrics:
    input:
        ALL_SCORES,
    output:
        **tables(RESULTS),
    params:
        lambda w: settings("metrics"),
    shell:
        "{STAGE} metrics {params:q} --scores {input:q}"
        " --metrics {output.metrics:q} --classes {output.classes:q} --curves {output.curves:q}"


use rule write_metrics as write_method_metrics with:
    input:
        expand(SCORES, protocol=PROTOCOLS, allow_missing=True),
    output:
        **tables(RESULTS + "/methods/{method}"),


rule write_report:
    input:
        scores=ALL_SCORES,
        truths=expand(TRUTH, protocol=PROTOCOLS),
        models=expand(MODEL, model=EXAMPLES.values()),
        rays=expand(RAYS, protocol=PROTOCOLS[0], model=EXAMPLES.values()),
        meshes=expand(MESHES, protocol=PROTOCOLS[0], model=EXAMPLES.values()),
    output:
        RESULTS + "/report.html",
    params:
        lambda w: settings("report", config=CONFIG, labels=list(EXAMPLES)),
    shell:
        "{STAGE} report {params:q} --scores {input.scores:q} --truths {input.truths:q} --models {input.models:q}"
        " --rays {input.rays:q} --meshes {input.meshes:q} --output {output:q}"
