"""From each mesh to its triangulated scans."""

from partwhole.scanning.raycast import SCANNERS
from partwhole.scanning.triangulate import Triangulator
from partwhole.io.read import reader_module


rule normalize_model:
    # The mesh is a setting, not an input, because Snakemake would miss its replacement by an older file.
    input:
        TOKEN,
    output:
        output=MODEL,
    params:
        lambda w: settings(
            "normalize",
            depends=(reader_module(MODELS[w.model].file),),
            watch=MODELS[w.model].stamp(),
            mesh=str(MODELS[w.model].file),
        ),
    run:
        execute(params, {}, output)


rule raycast_model:
    input:
        model=MODEL,
    output:
        output=RAYS,
    wildcard_constraints:
        scanner="|".join(SCANNERS),
    params:
        lambda w: settings("raycast", scanner=SCANNERS[w.scanner].from_config(CONFIG), views=CONFIG["views"]),
    run:
        execute(params, input, output)


rule triangulate_scans:
    input:
        model=MODEL,
        rays=RAYS,
    output:
        output=MESHES,
    wildcard_constraints:
        scanner="|".join(SCANNERS),
    params:
        lambda w: settings("triangulate", triangulator=Triangulator.from_config(CONFIG)),
    run:
        execute(params, input, output)


rule read_official_scans:
    input:
        model=MODEL,
    output:
        rays=RAYS,
        meshes=MESHES,
    wildcard_constraints:
        scanner="official",
    params:
        lambda w: settings(
            "official",
            depends=(reader_module(Path("scan.off")),),
            watch=[file.stat().st_mtime_ns for file in MODELS[w.model].official_scans()],
            scans=list(map(str, MODELS[w.model].official_scans())),
            views=CONFIG["views"],
        ),
    run:
        execute(params, input, output)
