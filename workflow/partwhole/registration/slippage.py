"""How firmly a surface pins a pose down (Gelfand and Guibas, 2004).

A plane, a cylinder, a ball or a box's corner slides, turns or grows within itself. A scan of no more than
that lies on a great many models.
"""

import numpy as np

from partwhole.arrays import Array


def firmness(points: Array, normals: Array) -> float:
    """For centred points (N, 3) of RMS radius 1: the RMS move off the surface, per unit of the easiest slip.

    One rigid slip is let pass, since a turned or extruded part has it, and still has a profile of its own.
    """
    if len(points) < 7:
        return 0.0
    rigid = np.hstack([np.cross(points, normals), normals])
    growth = np.vecdot(points, normals)
    stiffness = np.linalg.eigvalsh(rigid.T @ rigid / len(points))
    unexplained_growth = growth - rigid @ np.linalg.lstsq(rigid, growth, rcond=1e-3)[0]
    return float(np.sqrt(max(min(stiffness[1], np.mean(unexplained_growth**2)), 0)))
