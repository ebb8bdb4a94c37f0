"""The Eigenspace workspace: turntable objects, their manifolds, and questions put to them."""

from cresceptron_app.console.eigenspace.workspace import EigenspaceWorkspace

__all__ = ["EigenspaceWorkspace"]
