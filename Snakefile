from snakemake.utils import min_version

min_version("9.27")


configfile: Path(workflow.basedir) / "config.yaml"


include: "workflow/rules/helpers.smk"
include: "workflow/rules/common.smk"
include: "workflow/rules/scans.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/correspondence.smk"
include: "workflow/rules/results.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/exchange.smk"


rule all:
    default_target: True
    input:
        rules.write_report.output,
        rules.write_metrics.output,


rule normalize:
    input:
        expand(PATHS.model, model=MODELS),


rule raycast:
    input:
        lambda w: STUDY.scan_files("rays"),


rule triangulate:
    input:
        lambda w: STUDY.scan_files("meshes"),


for method in STUDY.main.methods:

    rule:
        name:
            method
        input:
            expand(rules.write_method_metrics.output, method=method),


rule fuse:
    input:
        expand(rules.write_method_metrics.output, method="fusion"),


rule metrics:
    input:
        rules.write_metrics.output,


rule report:
    input:
        rules.write_report.output,


rule export:
    input:
        [each.exported_benchmark(protocol) for each, protocol in STUDY.protocols()],


rule export_matrices:
    input:
        [each.exported_matrix(protocol, method) for each, protocol, method in STUDY.entries()],


rule correspondence:
    input:
        rules.score_matches.output,


rule weights:
    input:
        PATHS.weights.format(run="softmax"),


if workflow.remote_exec:
    # Already inside a cluster's job: use the workers, not a new job step and Snakemake for each small job.
    workflow.localrules(*(each.name for each in workflow.rules))
