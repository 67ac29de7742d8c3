# From each mesh to its triangulated scans.

from partwhole.io.read import reader_module
from partwhole.pipeline.plan.models import stamps
from partwhole.scanning.raycast import SCANNERS


# The mesh is a setting, not an input, because Snakemake would miss its replacement by an older file.
rule normalize_model:
    input:
        lambda w: SESSION.retrieval_token,
    output:
        output=PATHS.model,
    log:
        PATHS.log(PATHS.model),
    params:
        lambda w: job(
            "scans.normalize",
            depends=(reader_module(MODELS[w.model].file),),
            watch=MODELS[w.model].stamp(),
            mesh=str(MODELS[w.model].file),
        ),
    run:
        execute(params, log, output)


rule raycast_model:
    input:
        model=PATHS.model,
    output:
        output=PATHS.rays,
    log:
        PATHS.log(PATHS.rays),
    wildcard_constraints:
        scanner="|".join(SCANNERS),
    params:
        lambda w: job("scans.raycast", scanner=settings(w).scanners[w.scanner], views=settings(w).views),
    run:
        execute(params, log, input, output)


rule triangulate_scans:
    input:
        model=PATHS.model,
        rays=lambda w: files(w).rays(w.scanner, [w.model])[0],
    output:
        output=PATHS.meshes,
    log:
        PATHS.log(PATHS.meshes),
    wildcard_constraints:
        scanner="|".join(SCANNERS),
    params:
        lambda w: job("scans.triangulate", triangulator=settings(w).triangulator),
    run:
        execute(params, log, input, output)


rule read_official_scans:
    input:
        model=PATHS.model,
    output:
        rays=PATHS.rays,
        meshes=PATHS.meshes,
    log:
        PATHS.log(PATHS.rays),
    wildcard_constraints:
        scanner="official",
    params:
        lambda w: job(
            "scans.read_official",
            depends=(reader_module(Path("scan.off")),),
            watch=stamps(MODELS[w.model].official_scans),
            scans=list(map(str, MODELS[w.model].official_scans)),
            views=settings(w).views,
        ),
    run:
        execute(params, log, input, output)
