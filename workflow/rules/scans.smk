"""From each mesh to its triangulated scans."""

from partwhole.scanning.raycast import Scanner
from partwhole.scanning.triangulate import Triangulator
from partwhole.shapes.read import reader_module


rule normalize_model:
    # The mesh is a setting, not an input, because Snakemake would miss its replacement by an older file.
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
        execute(params, input, output)


rule raycast_model:
    input:
        model=MODEL,
    output:
        output=RAYS,
    params:
        lambda w: settings(
            "raycast",
            scanner=Scanner.from_config(CONFIG),
            protocol=w.protocol,
            views=CONFIG["views"],
            seed=0 if w.protocol == "paper" else CONFIG["seed"],
        ),
    run:
        execute(params, input, output)


rule triangulate_scans:
    input:
        model=MODEL,
        rays=RAYS,
    output:
        output=MESHES,
    params:
        lambda w: settings("triangulate", triangulator=Triangulator.from_config(CONFIG)),
    run:
        execute(params, input, output)
