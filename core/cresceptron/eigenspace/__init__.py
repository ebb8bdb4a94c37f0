"""The parametric eigenspace of Murase and Nayar (1995): normalization, PCA, manifolds, searches."""

from cresceptron.eigenspace.collection import Eigenspaces
from cresceptron.eigenspace.views import Angles, Shot, Turntable, View

__all__ = ["Angles", "Eigenspaces", "Shot", "Turntable", "View"]
