"""Objects through a video: each keeps one identity, and most frames need no search."""

from cresceptron.tracking._census import Census, Line
from cresceptron.tracking._tracker import WEAKEST, Tracker

__all__ = ["WEAKEST", "Census", "Line", "Tracker"]
