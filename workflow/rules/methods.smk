"""From models and scans to distance matrices. These rules serve every method."""


rule describe_target:
    input:
        model=MODEL,
        shared=lambda w: expand(TARGET, describer=needs(DESCRIBERS[w.describer]), model=w.model),
    output:
        TARGET,
    params:
        lambda w: settings("describe_target", describer=DESCRIBERS[w.describer]),
    shell:
        "{STAGE} describe_target {params:q} --model {input.model:q} --shared {input.shared:q} --output {output:q}"


rule describe_queries:
    input:
        lambda w: scan_files(DESCRIBERS[w.describer], w.protocol, w.model),
    output:
        QUERIES,
    params:
        lambda w: settings("describe_queries", describer=DESCRIBERS[w.describer], keep=KEEP),
    shell:
        "{STAGE} describe_queries {params:q} --scans {input:q} --output {output:q}"


rule fit_method:
    input:
        lambda w: expand(TARGET, describer=METHODS[w.method].describer.name, model=MODELS),
    output:
        FIT,
    params:
        lambda w: settings("fit", method=METHODS[w.method]),
    shell:
        "{STAGE} fit {params:q} --targets {input:q} --output {output:q}"


rule compute_distances:
    input:
        fit=FIT,
        queries=batch_files,
    output:
        DISTANCES,
    params:
        lambda w: settings("distances", method=METHODS[w.method], keep=KEEP, targets=len(MODELS)),
    shell:
        "{STAGE} distances {params:q} --fit {input.fit:q} --queries {input.queries:q} --output {output:q}"


rule join_matrix:
    input:
        expand(DISTANCES, batch=range(len(BATCHES)), allow_missing=True),
    output:
        MATRIX,
    params:
        lambda w: settings("matrix", seed=CONFIG["seed"]),
    shell:
        "{STAGE} matrix {params:q} --batches {input:q} --output {output:q}"
