"""Teach an object with one polygon, then find, name and outline it in other photos."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cresceptron._results.detection import Detection
    from cresceptron._support.errors import CresceptronError
    from cresceptron.geometry import Outline, Window
    from cresceptron.project import Project
else:

    def __getattr__(name):
        """Import on first use, so that `cresceptron --help` does not wait for the engine."""
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"cresceptron.{_HOMES[name]}"), name)


__all__ = ["CresceptronError", "Detection", "Outline", "Project", "Window"]
_HOMES = dict(zip(__all__, ("_support.errors", "_results.detection", "geometry", "project", "geometry")))
