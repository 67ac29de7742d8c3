# The benchmark and its matrices in the track's layout, and matrices made elsewhere.

from partwhole.pipeline.plan.config import OUTSIDE_RUN
from partwhole.pipeline.plan.models import stamps


rule export_benchmark:
    input:
        unpack(lambda w: files(w).scans(w.protocol)),
        truth=PATHS.truth,
        models=lambda w: files(w).models(settings(w).searched(w.protocol)),
    output:
        output=directory(PATHS.exported_benchmark),
    log:
        PATHS.log(PATHS.exported_benchmark),
    params:
        lambda w: job("exchange.export_benchmark"),
    run:
        execute(params, log, input, output)


rule export_matrix:
    input:
        matrix=PATHS.matrix,
    output:
        output=directory(PATHS.exported_matrix),
    log:
        PATHS.log(PATHS.exported_matrix),
    params:
        lambda w: job("exchange.export_matrix"),
    run:
        execute(params, log, input, output)


rule import_matrix:
    input:
        truth=lambda w: files(w).truth(w.protocol),
        matrix=lambda w: str(outside_file(w)),
    output:
        output=PATHS.matrix,
    log:
        PATHS.log(PATHS.matrix),
    wildcard_constraints:
        method="|".join(STUDY.outside_names()) or "(?!)",
    params:
        lambda w: job("exchange.import_matrix", watch=stamps([outside_file(w)]), run=OUTSIDE_RUN),
    run:
        execute(params, log, input, output)
