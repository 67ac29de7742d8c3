"""All that the network and the losses need to know of a mesh. Lengths are those of a whole of area 1."""

import numpy as np
from scipy.spatial.distance import cdist

from partwhole.arrays import Arrays
from partwhole.correspondence.model.wormhole import wormhole_mask
from partwhole.geometry.mesh.geodesics import boundary_vertices, distances_from
from partwhole.geometry.mesh.spectrum import eigenpairs, gradients, vertex_normals
from partwhole.geometry.mesh.voronoi import spread_vertices
from partwhole.shapes.shape import Shape

MIN_POINTS = 50


def at_vertices(mesh: Shape, eigenvectors: int) -> Arrays:
    """The fields of a Surface, but for distances, at every vertex."""
    areas, values, vectors = eigenpairs(mesh, eigenvectors)
    return {
        "points": mesh.vertices,
        "normals": vertex_normals(mesh),
        "areas": areas,
        "values": values,
        "vectors": vectors,
        "gradients": gradients(mesh, vectors),
    }


def at_samples(mesh: Shape, operators: Arrays, density: int, is_part: bool) -> Arrays:
    """The same at `density` vertices for each unit of area, with the distances between those.

    Each stands for the cell round it, whose number for each vertex is `cells`.
    """
    count = max(round(density * mesh.area()), MIN_POINTS)
    samples, cells = spread_vertices(mesh, count, np.random.default_rng(0))
    reach, points = distances_from(mesh, samples), mesh.vertices[samples]
    distances = reach[:, samples]
    record = {name: operators[name][samples] for name in ("points", "normals", "vectors")} | {
        "values": operators["values"],
        "gradients": operators["gradients"][:, samples],
        "areas": np.bincount(cells, operators["areas"]),
        "distances": np.where(np.isfinite(distances), distances, cdist(points, points)),
        "cells": cells,
    }
    if is_part:
        rim = boundary_vertices(mesh)
        record["trust"] = wormhole_mask(distances, reach[:, rim], mesh.vertices[rim])
    return record
