"""From each mesh to its triangulated scans."""

from partwhole.scanning.raycast import Scanner
from partwhole.scanning.triangulate import Triangulator
from partwhole.shapes.read import reader_module


rule normalize_model:
    # The mesh is a setting, not an input, because Snakemake would miss its replacement by an older file.
    output:
        MODEL,
    params:
        lambda w: settings(
            "normalize",
            depends=(reader_module(MODELS[w.model].file),),
            watch=MODELS[w.model].stamp(),
            mesh=str(MODELS[w.model].file),
        ),
    shell:
        "{STAGE} normalize {params:q} --output {output:q}"


rule raycast_model:
    input:
        MODEL,
    output:
        RAYS,
    params:
        lambda w: settings(
            "raycast",
            scanner=Scanner.from_config(CONFIG),
            protocol=w.protocol,
            views=CONFIG["views"],
            seed=0 if w.protocol == "paper" else CONFIG["seed"],
        ),
    shell:
        "{STAGE} raycast {params:q} --model {input:q} --output {output:q}"


rule triangulate_scans:
    input:
        model=MODEL,
        rays=RAYS,
    output:
        MESHES,
    params:
        lambda w: settings("triangulate", triangulator=Triangulator.from_config(CONFIG)),
    shell:
        "{STAGE} triangulate {params:q} --model {input.model:q} --rays {input.rays:q} --output {output:q}"
