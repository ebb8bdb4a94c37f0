"""The parametric eigenspace of Murase and Nayar (1995): normalization, PCA, manifolds, searches."""

from cresceptron.eigenspace.collection import Eigenspaces
from cresceptron.eigenspace.model import Estimate
from cresceptron.eigenspace.views import Angles

__all__ = ["Angles", "Eigenspaces", "Estimate"]
