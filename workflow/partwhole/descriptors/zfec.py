"""ZFEC (Li and Johan, 2013): a silhouette's Zernike moments, Fourier terms, eccentricity and circularity."""

from functools import cache
from math import factorial

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.images.outline import Silhouette, along, enclosed_area, perimeter

ORDER, ZERNIKE_TERMS = 10, 35  # Li and Johan's, as is the number of Fourier terms
FOURIER_SAMPLES, FOURIER_TERMS = 128, 10
LENGTH = ZERNIKE_TERMS + FOURIER_TERMS + 2


def zfec(silhouette: Silhouette) -> Array:
    """A vector (47,), scaled so that ZFEC's distance is the L1 distance. Zero for an empty silhouette."""
    if not silhouette.contours:
        return np.zeros(LENGTH, np.float32)
    moments = disc_moments(silhouette.mask)
    longest = silhouette.contours[0]
    points = along(longest, np.arange(FOURIER_SAMPLES) / FOURIER_SAMPLES)
    centroid_distances = np.abs(points - points.mean())
    fourier = np.abs(np.fft.rfft(centroid_distances))[1 : FOURIER_TERMS + 1]
    eccentricity = abs(moments[2, 0] / moments[0, 1]) ** 2
    area = sum(map(enclosed_area, silhouette.contours))
    circularity = 4 * np.pi * area / sum(map(perimeter, silhouette.contours)) ** 2
    halves = [block / (2 * block.sum() or 1) for block in (zernike(moments), fourier)]
    return np.concatenate([*halves, [eccentricity, circularity]], dtype=np.float32)


def zernike(moments: Array) -> Array:
    """Magnitudes (35,) of the Zernike moments up to order 10, over that of order 0, from `disc_moments`."""
    magnitudes = np.abs(_polynomials() @ moments.ravel())
    return magnitudes[1:] / magnitudes[0]


@cache
def _polynomials() -> Array:
    """Each Zernike moment as a sum of the moments that `disc_moments` gives."""
    pairs = [(n, m) for n in range(ORDER + 1) for m in range(n % 2, n + 1, 2)]
    table = np.zeros((len(pairs), ORDER + 1, ORDER // 2 + 1))
    for i, (n, m) in enumerate(pairs):
        for s in range((n - m) // 2 + 1):
            below = factorial(s) * factorial((n + m) // 2 - s) * factorial((n - m) // 2 - s)
            table[i, m, (n - m) // 2 - s] = (n + 1) / np.pi * (-1) ** s * factorial(n - s) / below
    return table.reshape(len(pairs), -1)


def disc_moments(mask: Array) -> Array:
    """[m, k]: the sum of conj(z)^m |z|^2k over the pixels, with the shape fitted to the unit disc."""
    pixels = mask.astype(float)
    x, y = _from_centroid(pixels.sum(axis=0)), _from_centroid(pixels.sum(axis=1))
    radius = np.sqrt(max((pixels * (x**2 + y[:, None] ** 2)).max(), 1e-9))
    # Sums of x^p y^q are separable, and these moments are fixed combinations of them.
    of_x, of_y = (np.vander(places / radius, ORDER + 1, increasing=True) for places in (x, y))
    return np.einsum("mkpq,qp->mk", _monomials(), of_y.T @ pixels @ of_x)


def _from_centroid(counts: Array) -> Array:
    places = np.arange(len(counts))
    return places - counts @ places / counts.sum()


@cache
def _monomials() -> Array:
    """[m, k, p, q]: the coefficient of x^p y^q in (x - iy)^(m + k) (x + iy)^k, for m + 2k up to ORDER."""
    table = np.zeros((ORDER + 1, ORDER // 2 + 1, ORDER + 1, ORDER + 1), complex)
    for m in range(ORDER + 1):
        for k in range((ORDER - m) // 2 + 1):
            q = np.arange(m + 2 * k + 1)
            table[m, k, q[::-1], q] = np.poly([1j] * (m + k) + [-1j] * k)
    return table
