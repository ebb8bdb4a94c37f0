"""Many templates slid over many tiles at once, by the convolution theorem.

Complex numbers are kept as pairs of reals, so that every step is a matrix product of real numbers.
At this size that is twice as fast as an inverse FFT, and seven times as fast as sliding the templates.
"""

import numpy as np
import scipy.fft

from cresceptron._support.arrays import Array
from cresceptron.vision.pyramid import STEP, TILE

_HALF = TILE // 2 + 1


def _spectra(grids: Array) -> Array:
    """(x frequency, y frequency, n, planes), from (n, planes, rows, columns)."""
    spectra: Array = scipy.fft.rfft2(grids, (TILE, TILE)).transpose(3, 2, 0, 1)
    return spectra


def _real(matrices: Array) -> Array:
    """The real matrices that do to (real parts, imaginary parts) what these do to complex vectors."""
    return np.block([[matrices.real, -matrices.imag], [matrices.imag, matrices.real]]).astype(np.float32, "C")


_WAVES = np.exp(2j * np.pi * np.outer(np.arange(STEP), np.arange(TILE)) / TILE) / TILE
_DOWN = _real(_WAVES).reshape(2 * STEP, 2, TILE).swapaxes(1, 2).reshape(2 * STEP, 2 * TILE)
# A real signal's other half of the frequencies mirrors this one, so all but the first and last count twice.
_TWICE = np.where(np.arange(_HALF) % (_HALF - 1), 2, 1)
_ACROSS = _real(_WAVES[:, :_HALF] * _TWICE)[:STEP].reshape(STEP, 2, _HALF).swapaxes(1, 2).reshape(STEP, -1)


def template_spectra(weights: Array) -> Array:
    """From (templates, planes, rows, columns)."""
    return _real(_spectra(weights).conj())


def tile_spectra(tiles: Array) -> Array:
    """From (tiles, planes, TILE, TILE)."""
    spectra = _spectra(tiles).swapaxes(2, 3)
    pairs = np.empty((_HALF, TILE, 2, *spectra.shape[2:]), np.float32)
    pairs[:, :, 0], pairs[:, :, 1] = spectra.real, spectra.imag
    return pairs.reshape(_HALF, TILE, -1, len(tiles))


def correlate(templates: Array, tiles: Array) -> Array:
    """(x, y, template, tile): the score at each of STEP × STEP places, from the two kinds of spectra."""
    rows = _DOWN @ (templates @ tiles).reshape(_HALF, 2 * TILE, -1)
    scores: Array = _ACROSS @ rows.reshape(2 * _HALF, -1)
    return scores.reshape(STEP, STEP, -1, tiles.shape[-1])
