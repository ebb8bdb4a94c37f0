"""Look inside the network: its planes, the backtracking of a detection, and its growth."""

from cresceptron_app.console.planes.panel import PlaneBrowser

__all__ = ["PlaneBrowser"]
