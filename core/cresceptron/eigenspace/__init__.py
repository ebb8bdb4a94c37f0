"""The parametric eigenspace of Murase and Nayar (1995): normalization, PCA, manifolds, searches."""

from cresceptron.eigenspace.appearance import turn
from cresceptron.eigenspace.collection import METHODS, Eigenspaces
from cresceptron.eigenspace.editing import Edits
from cresceptron.eigenspace.estimation import PoseScore, estimate, estimate_all, separated
from cresceptron.eigenspace.experiments import Experiments, Trial
from cresceptron.eigenspace.importing import (
    BackdropLike,
    ViewReader,
    cutter_for,
    describe,
    doubts,
    outline_through,
    read_turntables,
)
from cresceptron.eigenspace.lessons import object_id
from cresceptron.eigenspace.manifold import Manifold
from cresceptron.eigenspace.model import Estimate, Match, Model
from cresceptron.eigenspace.normalization import is_gray, normalize
from cresceptron.eigenspace.pca import Space
from cresceptron.eigenspace.pictures import read_reduced, read_shot
from cresceptron.eigenspace.searches import SEARCHES
from cresceptron.eigenspace.segmentation import Cutter, reduced
from cresceptron.eigenspace.sets import TurntableSet, read_queries, read_set
from cresceptron.eigenspace.spins import Spin
from cresceptron.eigenspace.tables import TABLE_SUFFIXES, read_table
from cresceptron.eigenspace.turntable import Turntable
from cresceptron.eigenspace.views import Angles, Shot, View

__all__ = [
    "METHODS",
    "SEARCHES",
    "TABLE_SUFFIXES",
    "Angles",
    "BackdropLike",
    "Cutter",
    "Edits",
    "Eigenspaces",
    "Estimate",
    "Experiments",
    "Manifold",
    "Match",
    "Model",
    "PoseScore",
    "Shot",
    "Space",
    "Spin",
    "Trial",
    "Turntable",
    "TurntableSet",
    "View",
    "ViewReader",
    "cutter_for",
    "describe",
    "doubts",
    "estimate",
    "estimate_all",
    "is_gray",
    "normalize",
    "object_id",
    "outline_through",
    "read_queries",
    "read_reduced",
    "read_set",
    "read_shot",
    "read_table",
    "read_turntables",
    "reduced",
    "separated",
    "turn",
]
