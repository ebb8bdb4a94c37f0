"""Look inside the network: its planes, the backtracking of a detection, and its growth."""

from cresceptron_app.console.inside.panel import InsidePanel

__all__ = ["InsidePanel"]
