# The report, and its gallery of searches.

from partwhole.pipeline.plan.experiment import ALIGNER
from partwhole.pipeline.plan.models import stamps

# The report shows correspondence if that has been run, but must not start it.
MATCHED = PATHS.matching_tables["metrics"]


rule draw_gallery:
    input:
        unpack(lambda w: files(w).to_draw_gallery(w.protocol)),
        truth=lambda w: files(w).truth(w.protocol),
    output:
        output=PATHS.gallery,
    log:
        PATHS.log(PATHS.gallery),
    params:
        lambda w: job("report.draw_gallery", aligner=settings(w).methods[ALIGNER]),
    run:
        execute(params, log, input, output)


rule write_report:
    input:
        lambda w: [MATCHED] if SESSION.is_target("correspondence") else [],
        PATHS.tables["metrics"],
        unpack(lambda w: STUDY.to_report()),
    output:
        output=PATHS.report,
        files=directory(PATHS.report_files),
    log:
        PATHS.log(PATHS.report),
    params:
        lambda w: job(
            "report.write_report",
            depends=("partwhole.report", "partwhole.view"),
            watch=stamps([Path(MATCHED)]),
            config=CONFIG,
            variants=STUDY.variants(),
            labels=list(STUDY.examples()),
            skipped=STUDY.preflight.causes,
            matching=PATHS.matching,
        ),
    run:
        execute(params, log, input, output)
