from snakemake.utils import min_version

min_version("9.27")


configfile: Path(workflow.basedir) / "config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/scans.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/results.smk"


rule all:
    default_target: True
    input:
        rules.write_report.output,
        rules.write_metrics.output,


rule normalize:
    input:
        expand(MODEL, model=MODELS),


rule raycast:
    input:
        expand(RAYS, protocol=PROTOCOLS, model=MODELS),


rule triangulate:
    input:
        expand(MESHES, protocol=PROTOCOLS, model=MODELS),


for method in METHODS:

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
