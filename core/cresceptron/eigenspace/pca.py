"""Step 2 of the paper: an eigenspace, by principal components about the mean."""

from dataclasses import dataclass, replace

import numpy as np

from cresceptron._support.arrays import Array

MOST_DIMENSIONS = 64
"""Chosen to bound the time of a fit and of a search."""

_SKETCH = MOST_DIMENSIONS + 32
"""Chosen: a randomized SVD (Halko, Martinsson and Tropp 2011) needs more mixtures than axes are wanted."""

_FLAT = 1e-7
"""Chosen: a sum of squares under this is the rounding of single precision, not variance."""


@dataclass(frozen=True, eq=False)
class Space:
    """The leading eigenvectors of a set of normalized views."""

    mean: Array
    """(length,)"""
    eigenvectors: Array
    """(count, length), in order of variance. Those past `dimensions` are kept only to be shown."""
    explained: Array
    """The share of the variance that the first 1, 2, 3... eigenvectors hold."""
    dimensions: int

    @classmethod
    def fit(cls, vectors: Array, share: float, dimensions: int | None = None) -> Space:
        """Fit (n, length) vectors, in `dimensions` or the fewest that hold `share` of the variance."""
        mean = vectors.mean(0)
        centered = vectors - mean
        total = max(float(np.einsum("ij,ij->i", centered, centered).sum()), _FLAT)
        variances, eigenvectors = _principal_axes(centered)
        explained = np.minimum(np.cumsum(variances) / total, 1)
        wanted = dimensions or int(np.searchsorted(explained, share)) + 1
        return cls(mean, eigenvectors, explained, min(wanted, len(eigenvectors)))

    def cut(self, dimensions: int) -> Space:
        return replace(self, dimensions=min(dimensions, len(self.eigenvectors)))

    @property
    def basis(self) -> Array:
        return self.eigenvectors[: self.dimensions]

    def project(self, vectors: Array) -> tuple[Array, Array]:
        """From (n, length) vectors, their (n, dimensions) points and (n,) squared distances from it."""
        centered = vectors - self.mean
        points = centered @ self.basis.T
        outside = np.einsum("ij,ij->i", centered, centered) - np.einsum("ij,ij->i", points, points)
        return points, np.maximum(outside, 0)

    def reconstruct(self, point: Array) -> Array:
        return np.asarray(self.mean + point @ self.basis)


def _principal_axes(centered: Array) -> tuple[Array, Array]:
    """(count,) sums of squares and (count, length) eigenvectors, from the rows' small Gram matrix."""
    rows = centered
    if len(rows) > 4 * _SKETCH:  # Random mixtures of the rows, iterated, span the leading ones.
        mixtures = np.random.default_rng(0).standard_normal((_SKETCH, len(rows)), np.float32)
        rows = mixtures @ centered
        for _ in range(2):
            rows = np.linalg.qr(centered @ rows.T)[0].T @ centered
    exact = rows.astype(float)
    variances, mixtures = np.linalg.eigh(exact @ exact.T)
    count = int(np.clip((variances > _FLAT).sum(), 1, MOST_DIMENSIONS))
    variances, mixtures = np.maximum(variances[::-1][:count], _FLAT), mixtures[:, ::-1][:, :count]
    axes = (mixtures / np.sqrt(variances)).T @ exact
    largest = axes[np.arange(count), np.abs(axes).argmax(1)]
    return variances, (axes * np.where(largest < 0, -1, 1)[:, None]).astype(np.float32)
