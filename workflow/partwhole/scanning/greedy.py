"""Greedy projection triangulation (Gopi and Krishnan, 2000; Marton et al., 2009).

A front advances over the points, first in first out. Each point on it projects its neighbours onto its
tangent plane, keeps those it can reach and see, and joins them in a fan across its open wedge.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.scalar import Vector, dot, fast_atan2, minus, tangent_axes
from partwhole.jit import helper, kernel

FREE, FRINGE, BOUNDARY, COMPLETED, UNUSED = range(5)

# `a` and `b` are a point's two neighbours along the front; `source` is the point that brought it in.
NODE = np.dtype(
    [(name, "f8") for name in ("x", "y", "z", "nx", "ny", "nz")]
    + [(name, "i4") for name in ("state", "a", "b", "source")],
    align=True,
)
# A neighbour in the tangent plane. `rank` orders by distance; `gap` is about the sector after the spoke.
# `before` and `after` are its neighbours along the fan's rim.
SPOKE = np.dtype(
    [(name, "f8") for name in ("x", "y", "angle")]
    + [(name, "i4") for name in ("point", "rank", "before", "after")]
    + [("gap", "?")],
    align=True,
)
TRIANGLES, QUEUED = range(2)
# Radians. A scan of a flat face is an exact lattice, in which many points line up.
COLLINEAR = 1e-3

Plane = tuple[Vector, Vector, Vector]  # origin and two axes
Record = Any


class Limits(NamedTuple):
    """Angles are in radians."""

    mu: float  # a point reaches this many times the distance to its nearest neighbour
    max_edge: float
    min_angle: float
    max_angle: float
    max_surface_angle: float


class Work(NamedTuple):
    nodes: Array
    neighbours: Array
    triangles: Array
    queue: Array
    counts: Array  # indexed by TRIANGLES and QUEUED
    fan: Array
    walls: Array  # (2 K, 6) projected front edges: two ends, then the two points' indices


@kernel
def greedy_projection(points: Array, normals: Array, neighbours: Array, limits: Limits) -> Array:
    """Triangles (T, 3), in no particular winding.

    Takes points and unit normals (N, 3), and each point's neighbours (N, K) by distance, itself first.
    """
    n, k = neighbours.shape
    nodes = np.zeros(n, NODE)
    for i in range(n):
        node = nodes[i]
        node.x, node.y, node.z = points[i, 0], points[i, 1], points[i, 2]
        node.nx, node.ny, node.nz = normals[i, 0], normals[i, 1], normals[i, 2]
    triangles = np.empty((4 * n + 2 * k, 3), np.int32)  # twice what a surface has
    queue, counts = np.empty(n, np.int32), np.zeros(2, np.int64)
    work = Work(nodes, neighbours, triangles, queue, counts, np.zeros(k + 2, SPOKE), np.empty((2 * k, 6)))
    done = 0
    for seed in range(n if k >= 3 else 0):
        if nodes[seed].state == FREE:
            _seed(work, seed, limits)
        while done < counts[QUEUED]:
            if nodes[queue[done]].state == FRINGE:
                nodes[queue[done]].state = _advance(work, queue[done], limits)
            done += 1
    return triangles[: counts[TRIANGLES]].copy()


@helper
def _seed(work: Work, r: int, limits: Limits) -> None:
    """Begin a component with r and its two nearest free neighbours that fit."""
    nodes = work.nodes
    nodes[r].state = UNUSED
    plane, reach = _plane(nodes[r]), _squared_reach(work, r, limits)
    walls = _find_walls(work, r, plane, -1.0)
    count = 0
    for q in work.neighbours[r, 1:]:
        x, y = _project(plane, nodes[q])
        in_reach = _squared_distance(nodes[r], nodes[q]) <= reach
        if nodes[q].state == FREE and in_reach and _sees(work, walls, q, x, y):
            work.fan[count].point = q
            count += 1
    for i in range(count):
        for j in range(i + 1, count):
            a, b = work.fan[i].point, work.fan[j].point
            if _squared_distance(nodes[a], nodes[b]) <= limits.max_edge**2:
                _emit(work, r, a, b)
                _enqueue(work, b, r, a, r)
                _enqueue(work, a, r, b, b)
                _enqueue(work, r, a, b, a)
                return


@helper
def _advance(work: Work, r: int, limits: Limits) -> int:
    """Mesh the open wedge of the fringe point r, and give its new state."""
    nodes, fan, node = work.nodes, work.fan, work.nodes[r]
    if node.a == node.b:
        return COMPLETED
    farthest = _squared_distance(node, nodes[work.neighbours[r, -1]])
    min_cosine = math.cos(limits.max_surface_angle)
    for end in (node.a, node.b):
        if _squared_distance(node, nodes[end]) > farthest or _normal_cosine(node, nodes[end]) < min_cosine:
            return BOUNDARY

    count = _gather(work, r, limits, min_cosine)
    has_gap, count = _mark_gaps(work, count, limits)
    if count == 2 and has_gap:
        return BOUNDARY
    count = _skip_slivers(work, count, limits)
    _join(work, r, count)
    for i in range(count - 1):
        if fan[i].gap:
            node.a, node.b = fan[i].point, fan[i + 1].point
    return BOUNDARY if has_gap else COMPLETED


@helper
def _gather(work: Work, r: int, limits: Limits, min_cosine: float) -> int:
    """Fill the fan with r's usable neighbours, by angle from one front neighbour round to the other."""
    nodes, fan, node = work.nodes, work.fan, work.nodes[r]
    plane = _plane(node)
    first, last = node.a, node.b
    (x0, y0), (x1, y1) = _project(plane, nodes[first]), _project(plane, nodes[last])
    wedge = _turn(x0, y0, x1, y1)
    source_x, source_y = _project(plane, nodes[node.source])
    if _is_meshed(node, wedge, _turn(x0, y0, source_x, source_y)):
        first, last, wedge = last, first, 2 * math.pi - wedge
        x0, y0, x1, y1 = x1, y1, x0, y0

    _set_spoke(fan[0], x0, y0, 0.0, first, 0)
    reach, walls, count, last_rank = _squared_reach(work, r, limits), -1, 1, 0
    for rank in range(1, work.neighbours.shape[1]):
        q = work.neighbours[r, rank]
        other = nodes[np.uint32(q)]
        fan[0].rank = rank if q == first else fan[0].rank
        last_rank = rank if q == last else last_rank
        is_finished, is_placed = other.state > FRINGE, (q == first) | (q == last) | (q == r)
        if is_finished | is_placed | (_squared_distance(node, other) > reach):
            continue
        x, y = _project(plane, other)
        angle = _turn(x0, y0, x, y)
        if not COLLINEAR < angle < wedge - COLLINEAR or _normal_cosine(node, other) < min_cosine:
            continue
        if walls < 0:
            walls = _find_walls(work, r, plane, min_cosine)
        if (other.state == FRINGE and _is_behind(work, r, q, plane)) or not _sees(work, walls, q, x, y):
            continue
        slot = count
        while fan[slot - 1].angle > angle + COLLINEAR:
            slot -= 1
        if fan[slot - 1].angle > angle - COLLINEAR:  # behind a nearer point
            continue
        for i in range(count, slot, -1):
            fan[i] = fan[i - 1]
        _set_spoke(fan[slot], x, y, angle, q, rank)
        count += 1
    _set_spoke(fan[count], x1, y1, wedge, last, last_rank)
    return count + 1


@helper
def _find_walls(work: Work, r: int, plane: Plane, min_cosine: float) -> int:
    """Project the front edges near r that could hide a neighbour, and count them."""
    nodes, walls, count = work.nodes, work.walls, 0
    for q in work.neighbours[r, 1:]:
        other = nodes[np.uint32(q)]
        if other.state in (FRINGE, BOUNDARY) and _normal_cosine(nodes[r], other) >= min_cosine:
            x, y = _project(plane, other)
            for end in (other.a, other.b):
                walls[count, 0], walls[count, 1] = x, y
                walls[count, 2], walls[count, 3] = _project(plane, nodes[np.uint32(end)])
                walls[count, 4], walls[count, 5] = q, end
                count += end != r
    return count


@helper
def _sees(work: Work, walls: int, q: int, x: float, y: float) -> bool:
    """Whether no wall crosses the way from the origin to point q, which is at (x, y)."""
    hidden = False
    for i in range(walls):
        wall = work.walls[i]
        hidden |= (wall[4] != q) & (wall[5] != q) & _crosses(x, y, wall[0], wall[1], wall[2], wall[3])
    return not hidden


@helper
def _is_behind(work: Work, r: int, q: int, plane: Plane) -> bool:
    """Whether r lies in the wedge that the fringe point q has already meshed."""
    nodes, other = work.nodes, work.nodes[q]
    x, y = _project(plane, other)
    (ax, ay), (bx, by) = _project(plane, nodes[other.a]), _project(plane, nodes[other.b])
    wedge = _turn(ax - x, ay - y, bx - x, by - y)
    source_x, source_y = _project(plane, nodes[other.source])
    meshed = _is_meshed(other, wedge, _turn(ax - x, ay - y, source_x - x, source_y - y))
    holds_r = _turn(ax - x, ay - y, -x, -y) < wedge
    return holds_r == meshed


@helper
def _is_meshed(node: Record, wedge: float, to_source: float) -> bool:
    """Whether a fringe point's meshed side is the wedge anticlockwise from `a` to `b`. Angles are from `a`.

    That side holds its source or, if the source is on the front, is the narrower.
    """
    return wedge < math.pi if (node.source == node.a) | (node.source == node.b) else to_source < wedge


@helper
def _mark_gaps(work: Work, count: int, limits: Limits) -> tuple[bool, int]:
    """Mark the sector that is too wide or too long to mesh. Several merge into one: a point has one wedge."""
    fan, first, last = work.fan, -1, -1
    for i in range(count - 1):
        squared_rim = _squared_distance(work.nodes[fan[i].point], work.nodes[fan[i + 1].point])
        if squared_rim > limits.max_edge**2 or fan[i + 1].angle - fan[i].angle >= limits.max_angle:
            first, last = i if first < 0 else first, i
    if first < 0:
        return False, count
    fan[first].gap = True
    for i in range(last + 1, count):
        fan[i - (last - first)] = fan[i]
    return True, count - (last - first)


@helper
def _skip_slivers(work: Work, count: int, limits: Limits) -> int:
    """Leave out spokes that would make needle triangles, and count those that remain."""
    nodes, fan = work.nodes, work.fan
    widest = min(limits.max_angle, math.pi - 2 * limits.min_angle)
    kept = 0
    angle, point, rank = fan[0].angle, fan[0].point, fan[0].rank  # of the spoke before, kept or not
    nearest_x, nearest_y, any_skipped = 0.0, 0.0, False
    for i in range(1, count - 1):
        before, spoke, after = fan[kept], fan[i], fan[i + 1]
        thin = min(spoke.angle - angle, after.angle - spoke.angle) < limits.min_angle
        skip = thin and FREE in (nodes[spoke.point].state, nodes[point].state)
        if skip and before.gap:  # beside a gap, the farther of the two goes
            skip = spoke.rank > after.rank
        elif skip and spoke.gap:
            skip = spoke.rank > rank
            before.gap = skip
        elif skip:
            ends = before.x, before.y, after.x, after.y
            skip = after.angle - before.angle < widest and _crosses(spoke.x, spoke.y, *ends)
            skip = skip and (not any_skipped or _crosses(nearest_x, nearest_y, *ends))
        angle, point, rank = spoke.angle, spoke.point, spoke.rank
        if skip and (not any_skipped or spoke.x**2 + spoke.y**2 < nearest_x**2 + nearest_y**2):
            nearest_x, nearest_y = spoke.x, spoke.y
        any_skipped = skip
        if not skip:
            kept += 1
            fan[kept] = spoke
    fan[kept + 1] = fan[count - 1]
    return kept + 2


@helper
def _join(work: Work, r: int, count: int) -> None:
    """Emit the fan's triangles, and move the front to its rim."""
    nodes, fan = work.nodes, work.fan
    for i in range(count - 1):
        if not fan[i].gap:
            _emit(work, r, fan[i].point, fan[i + 1].point)
    for i in range(count):
        fan[i].before = r if i == 0 or fan[i - 1].gap else fan[i - 1].point
        fan[i].after = r if i == count - 1 or fan[i].gap else fan[i + 1].point
    for i in range(count):
        q, before, after = fan[i].point, fan[i].before, fan[i].after
        node = nodes[q]
        if before == after:
            continue
        if node.state == FREE:
            _enqueue(work, q, before, after, r)
        elif before in (node.a, node.b) and after in (node.a, node.b):
            node.state = COMPLETED
        elif before in (node.a, node.b):
            _relink(node, before, after)
        elif after in (node.a, node.b):
            _relink(node, after, before)
        else:
            _bridge(work, r, i, before, after)


@helper
def _bridge(work: Work, r: int, i: int, before: int, after: int) -> None:
    """Spoke i touches another part of the front, which leaves it two wedges. Close the narrower."""
    nodes, q = work.nodes, work.fan[i].point
    node = nodes[q]
    best, rim, end = -2.0, before, node.a
    for ours in (before, after):
        for theirs in (node.a, node.b):
            cosine = _corner_cosine(node, nodes[ours], nodes[theirs])
            if ours != r and cosine > best:
                best, rim, end = cosine, ours, theirs
    _emit(work, q, rim, end)
    _relink(node, end, after if rim == before else before)
    _relink(nodes[end], q, rim)
    if rim == before:
        _relink(nodes[rim], q, end)
    else:
        work.fan[i + 1].before = end


@helper
def _relink(node: Record, old: int, new: int) -> None:
    if node.a == old:
        node.a = new
    elif node.b == old:
        node.b = new
    if node.a == node.b:
        node.state = COMPLETED


@helper
def _enqueue(work: Work, q: int, a: int, b: int, source: int) -> None:
    node = work.nodes[q]
    node.state, node.a, node.b, node.source = FRINGE, a, b, source
    work.queue[work.counts[QUEUED]] = q
    work.counts[QUEUED] += 1


@helper
def _emit(work: Work, a: int, b: int, c: int) -> None:
    slot = min(work.counts[TRIANGLES], len(work.triangles) - 1)
    work.triangles[slot, 0], work.triangles[slot, 1], work.triangles[slot, 2] = a, b, c
    work.counts[TRIANGLES] = slot + 1


@helper
def _set_spoke(spoke: Record, x: float, y: float, angle: float, point: int, rank: int) -> None:
    spoke.x, spoke.y, spoke.angle, spoke.point, spoke.rank, spoke.gap = x, y, angle, point, rank, False


@helper
def _squared_reach(work: Work, r: int, limits: Limits) -> float:
    to_nearest = _squared_distance(work.nodes[r], work.nodes[work.neighbours[r, 1]])
    return min(limits.max_edge**2, limits.mu**2 * to_nearest)


@helper
def _plane(node: Record) -> Plane:
    u, v = tangent_axes(node.nx, node.ny, node.nz)
    return (node.x, node.y, node.z), u, v


@helper
def _project(plane: Plane, node: Record) -> tuple[float, float]:
    offset = minus((node.x, node.y, node.z), plane[0])
    return dot(offset, plane[1]), dot(offset, plane[2])


@helper
def _squared_distance(p: Record, q: Record) -> float:
    return (p.x - q.x) ** 2 + (p.y - q.y) ** 2 + (p.z - q.z) ** 2


@helper
def _normal_cosine(p: Record, q: Record) -> float:
    """Between two normals of unknown sign."""
    return abs(p.nx * q.nx + p.ny * q.ny + p.nz * q.nz)


@helper
def _corner_cosine(corner: Record, p: Record, q: Record) -> float:
    a, b = _squared_distance(corner, p), _squared_distance(corner, q)
    return (a + b - _squared_distance(p, q)) / (2 * math.sqrt(a * b))


@helper
def _turn(x0: float, y0: float, x1: float, y1: float) -> float:
    """The anticlockwise angle, 0 to 2 pi, from one vector to another."""
    angle = fast_atan2(x0 * y1 - y0 * x1, x0 * x1 + y0 * y1)
    return angle + 2 * math.pi if angle < 0 else angle


@helper
def _crosses(x: float, y: float, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether the segment from the origin to (x, y) crosses the one from (x0, y0) to (x1, y1)."""
    side0, side1 = x * y0 - y * x0, x * y1 - y * x1
    origin_side = x0 * y1 - y0 * x1
    return (side0 * side1 < 0) & (origin_side * (origin_side + side0 - side1) < 0)
