"""DESIRE (Vranic, 2005): depth images, silhouettes and rays of a mesh in its canonical pose."""

from functools import cache

import numpy as np
from scipy.special import sph_legendre_p

from partwhole.arrays import Array
from partwhole.geometry.frames import unit
from partwhole.geometry.images.render import render
from partwhole.geometry.mesh.radial import farthest_hits, sphere_grid
from partwhole.geometry.mesh.surface import canonical_pose
from partwhole.shapes.shape import Shape

LENGTH, BLOCK_STARTS = 472, (186, 336)
# Vranic's sizes.
DEPTH_FREQUENCY = 5  # the highest kept, in cycles across an image
OUTLINE_SAMPLES, OUTLINE_VALUES = 256, 50  # directions round a silhouette, and Fourier terms kept
DEGREES = 16  # of spherical harmonics


def desire(mesh: Shape, resolution: int = 128, rays: int = 64) -> Array:
    """186 depth, 150 silhouette and 136 ray values (472,). See `with_unit_blocks`."""
    mesh = canonical_pose(mesh.compact())
    half_side = np.abs(mesh.vertices).max()
    depths, silhouettes = [], []
    for axis in range(3):
        for side in (1, -1):
            axes = np.roll(np.eye(3), 2 - axis, axis=0) * [[1], [1], [side]]
            image = render(mesh, axes, resolution, half_side)
            depths.append(_depth_spectrum(np.maximum(image.height, -half_side) + half_side))
        silhouettes.append(_outline_spectrum(image.face >= 0))
    blocks = np.concatenate(depths), np.concatenate(silhouettes), _ray_spectrum(farthest_hits(mesh, rays))
    return with_unit_blocks(np.concatenate(blocks)).astype(np.float32)


def with_unit_blocks(descriptors: Array) -> Array:
    """Descriptors (..., 472) whose three blocks each have length 1, or are zero.

    Vranic scales each to a mean of 1, which suits his L1 distance. Under L2, the rays' constant term would
    then carry nearly half of it.
    """
    return np.concatenate([unit(block) for block in np.split(descriptors, BLOCK_STARTS, axis=-1)], axis=-1)


def _depth_spectrum(image: Array) -> Array:
    """Fourier magnitudes (31,) at |p| + |q| <= 5, one of each conjugate pair."""
    waves, chosen = _waves(len(image))
    half = waves[DEPTH_FREQUENCY:]
    rows = np.vstack([half.real, half.imag]) @ image
    return np.abs((rows[: len(half)] + 1j * rows[len(half) :]) @ waves.T)[chosen]


@cache
def _waves(size: int) -> tuple[Array, Array]:
    """The Fourier basis (11, size) at frequencies -5 to 5, and which pairs (p >= 0, q) are kept (6, 11)."""
    q = np.arange(-DEPTH_FREQUENCY, DEPTH_FREQUENCY + 1)
    p = q[DEPTH_FREQUENCY:, None]
    is_low, is_first_of_conjugates = p + abs(q) <= DEPTH_FREQUENCY, (p > 0) | (q >= 0)
    return np.exp(-2j * np.pi * np.outer(q, np.arange(size)) / size), is_low & is_first_of_conjugates


def _outline_spectrum(mask: Array) -> Array:
    """Fourier magnitudes (50,) of the distance from the centre to the farthest pixel in each direction."""
    pixels, radii = _spokes(len(mask))
    farthest = (mask.ravel().take(pixels) * radii).max(axis=1)
    return np.abs(np.fft.rfft(farthest))[:OUTLINE_VALUES]


@cache
def _spokes(size: int) -> tuple[Array, Array]:
    """The pixels along each direction, and their distances; 0 beyond the image."""
    radii = np.arange(0.5, size / np.sqrt(2))
    spots = np.outer(np.exp(2j * np.pi * (np.arange(OUTLINE_SAMPLES) + 0.5) / OUTLINE_SAMPLES), radii)
    i, j = (np.floor(size / 2 + part).astype(int) for part in (spots.real, spots.imag))
    inside = (np.minimum(i, j) >= 0) & (np.maximum(i, j) < size)
    return inside * (i * size + j), (inside * radii).astype(np.float32)


def _ray_spectrum(reach: Array) -> Array:
    """Magnitudes (136,) of the spherical harmonics with l < 16 and 0 <= m <= l."""
    orders, weights = _harmonics(len(reach))
    return np.abs((weights * np.fft.rfft(reach).T[orders]).sum(axis=1))


@cache
def _harmonics(size: int) -> tuple[Array, Array]:
    """Each harmonic's order (136,), and its quadrature weights (136, size) over the polar angles."""
    degrees, orders = np.tril_indices(DEGREES)
    polar, _ = sphere_grid(size)
    legendre = np.reshape(sph_legendre_p(degrees[:, None], orders[:, None], polar), (-1, size))
    return orders, legendre * np.sin(polar)
