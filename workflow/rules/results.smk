"""From matrices to measures and the report."""

from partwhole.pipeline.plan.models import examples, labels_hash


def methods_of(protocol):
    """Fusion joins the others whenever all that it needs is there."""
    names = CONFIG["methods"] + [name for name, matrices in OUTSIDE.items() if protocol in matrices]
    return names + ["fusion"] * (set(FUSION.methods()) <= set(names))


def of_methods(pattern):
    return [file for protocol in PROTOCOLS for file in expand(pattern, protocol=protocol, method=methods_of(protocol))]


FUSED_PROTOCOLS = [protocol for protocol in PROTOCOLS if "fusion" in methods_of(protocol)]
# The report shows correspondence if that has been run, but must not start it.
MATCHED = Path(rules.score_matches.output.metrics)
EXAMPLES = examples({key: MODELS[key] for key in scanned(PROTOCOLS[0])})


rule list_truth:
    input:
        rays=lambda w: of_scans(RAYS, w.protocol),
        meshes=lambda w: of_scans(MESHES, w.protocol),
    output:
        output=TRUTH,
    params:
        lambda w: settings(
            "truth",
            watch=labels_hash(MODELS),
            dataset=str(DATASET.resolve()),
            keep=KEEP,
            targets=COLLECTIONS[collection(w.protocol)],
        ),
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
        scores=of_methods(SCORES),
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


rule draw_gallery:
    input:
        truth=TRUTH,
        scores=expand(SCORES, method=CONFIG["methods"], allow_missing=True),
        matrices=expand(MATRIX, method=CONFIG["methods"], allow_missing=True),
        fits=lambda w: expand(FIT, collection=collection(w.protocol), method={"viewfit"} & set(CONFIG["methods"])),
        targets=lambda w: expand(MODEL, model=COLLECTIONS[collection(w.protocol)]),
        sources=lambda w: expand(MODEL, model=scanned(w.protocol)),
        rays=lambda w: of_scans(RAYS, w.protocol),
        meshes=lambda w: of_scans(MESHES, w.protocol),
    output:
        output=RESULTS + "/cache/galleries/{protocol}.h5",
    params:
        lambda w: settings("gallery", aligner=METHODS["viewfit"]),
    run:
        execute(params, input, output)


rule write_report:
    input:
        matching=lambda w: [MATCHED] * ("correspondence" in workflow.dag_settings.targets),
        galleries=expand(rules.draw_gallery.output, protocol=PROTOCOLS),
        scores=of_methods(SCORES),
        sweeps=expand(SWEEP, protocol=FUSED_PROTOCOLS),
        truths=expand(TRUTH, protocol=PROTOCOLS),
        models=expand(MODEL, model=EXAMPLES.values()),
        rays=of_scans(RAYS, PROTOCOLS[0], EXAMPLES.values()),
        meshes=of_scans(MESHES, PROTOCOLS[0], EXAMPLES.values()),
    output:
        output=RESULTS + "/report.html",
        files=directory(RESULTS + "/report_files"),
    params:
        lambda w: settings(
            "report",
            watch=MATCHED.exists() and MATCHED.stat().st_mtime_ns,
            config=CONFIG,
            labels=list(EXAMPLES),
            fused=FUSED_PROTOCOLS,
            skipped=SKIPPED,
        ),
    run:
        execute(params, input, output, matching=[str(MATCHED)] * MATCHED.exists())
