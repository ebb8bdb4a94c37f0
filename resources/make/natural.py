"""Measure what edges look like in ordinary photos, and store it in the engine's `natural.npz`.

    python resources/make/natural.py FOLDER_OF_PHOTOS

The shipped file comes from 30 photos of BSDS500 (Arbelaez et al. 2011) that no benchmark uses.
"""

import sys
from pathlib import Path

import cv2
import numpy as np

from cresceptron._support.arrays import Array, Image
from cresceptron.formats.images import read_image
from cresceptron.network import natural, primitives
from cresceptron.vision._screening import pyramid, templates


def primitive_statistics(photos: list[Image]) -> dict[str, Array]:
    """The mix that decorrelates the planes of inhibited edges."""
    samples = np.hstack([primitives.inhibited_edges(photo).reshape(8, -1) for photo in photos])
    # A photo is as likely as its negative, so the signed planes are independent of the others.
    covariance = np.cov(samples) * np.kron(np.eye(2), np.ones((4, 4)))
    values, vectors = np.linalg.eigh(covariance)
    mix = (vectors / np.sqrt(values + 0.2 * values.mean())) @ vectors.T
    mix /= np.sqrt(np.trace(mix @ covariance @ mix))
    return {"mix": mix.round(7).astype(np.float32)}


def cell_statistics(photos: list[Image]) -> dict[str, Array]:
    """The mean of each plane of cells, and the covariance of any two cells that one template can hold."""
    grids = [pyramid.cells(photo) for photo in photos]
    mean = np.mean([grid.mean((1, 2)) for grid in grids], axis=0)
    side = max(max(grid.shape[1:]) for grid in grids) + templates.FINE
    spectra = (np.fft.rfft2(grid - mean[:, None, None], (side, side)) for grid in grids)
    power = np.sum([spectrum[:, None].conj() * spectrum[None] for spectrum in spectra], axis=0)
    covariance = np.fft.irfft2(power, (side, side)) / sum(grid[0].size for grid in grids)
    lags = np.arange(1 - templates.FINE, templates.FINE)
    return {
        "cell_mean": mean.astype(np.float32),
        "cell_covariance": covariance[:, :, lags][..., lags].astype(np.float32),
    }


def main(folder: Path) -> None:
    photos: list[Image] = [
        cv2.resize(np.ascontiguousarray(side), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        for photo in map(read_image, sorted(folder.iterdir()))
        for side in (photo, photo[:, ::-1])
        for scale in (0.6, 0.36)
    ]
    with Path(str(natural.FILE)).open("wb") as file:
        np.savez_compressed(
            file, allow_pickle=False, **primitive_statistics(photos), **cell_statistics(photos)
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
