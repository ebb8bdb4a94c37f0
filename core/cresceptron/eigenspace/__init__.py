"""The parametric eigenspace of Murase and Nayar (1995): normalization, PCA, manifolds, searches."""

from cresceptron.eigenspace.appearance import turn
from cresceptron.eigenspace.collection import Eigenspaces
from cresceptron.eigenspace.estimation import PoseScore, estimate, estimate_all
from cresceptron.eigenspace.importing import describe, doubts, read_turntables
from cresceptron.eigenspace.lessons import object_id
from cresceptron.eigenspace.manifold import Manifold
from cresceptron.eigenspace.model import Estimate, Match, Model
from cresceptron.eigenspace.normalization import is_gray, normalize
from cresceptron.eigenspace.pca import Space
from cresceptron.eigenspace.pictures import read_reduced
from cresceptron.eigenspace.searches import SEARCHES
from cresceptron.eigenspace.sets import read_queries, read_set
from cresceptron.eigenspace.tables import TABLE_SUFFIXES, read_table
from cresceptron.eigenspace.turntable import Turntable
from cresceptron.eigenspace.views import Angles, Shot, View

__all__ = [
    "SEARCHES",
    "TABLE_SUFFIXES",
    "Angles",
    "Eigenspaces",
    "Estimate",
    "Manifold",
    "Match",
    "Model",
    "PoseScore",
    "Shot",
    "Space",
    "Turntable",
    "View",
    "describe",
    "doubts",
    "estimate",
    "estimate_all",
    "is_gray",
    "normalize",
    "object_id",
    "read_queries",
    "read_reduced",
    "read_set",
    "read_table",
    "read_turntables",
    "turn",
]
