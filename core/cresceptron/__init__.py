"""Teach an object with one polygon, then find, name and outline it in other photos."""

from cresceptron.detection import Detection
from cresceptron.errors import CresceptronError
from cresceptron.geometry import Outline, Window
from cresceptron.project import Project

__all__ = ["CresceptronError", "Detection", "Outline", "Project", "Window"]
