"""The benchmark and its matrices in the track's layout, and matrices made elsewhere."""


def outside_file(w):
    if w.protocol not in OUTSIDE[w.method]:
        raise WorkflowError(f"partwhole: config: outside.{w.method} has no matrix for {w.protocol}")
    return Path(OUTSIDE[w.method][w.protocol]).expanduser().resolve()


rule export_benchmark:
    input:
        truth=TRUTH,
        models=lambda w: expand(MODEL, model=COLLECTIONS[collection(w.protocol)]),
        rays=lambda w: of_scans(RAYS, w.protocol),
        meshes=lambda w: of_scans(MESHES, w.protocol),
    output:
        output=directory(RESULTS + "/export/{protocol}/benchmark"),
    params:
        lambda w: settings("export_benchmark"),
    run:
        execute(params, input, output)


rule export_matrix:
    input:
        matrix=MATRIX,
    output:
        output=directory(RESULTS + "/export/{protocol}/matrices/{method}"),
    params:
        lambda w: settings("export_matrix"),
    run:
        execute(params, input, output)


rule import_matrix:
    input:
        truth=TRUTH,
        matrix=lambda w: str(outside_file(w)),
    output:
        output=MATRIX,
    wildcard_constraints:
        method="|".join(OUTSIDE) or "(?!)",
    params:
        lambda w: settings("outside", watch=outside_file(w).exists() and outside_file(w).stat().st_mtime_ns),
    run:
        execute(params, input, output)
