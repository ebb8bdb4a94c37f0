"""The two pretrained models: getting them, and running them. PyTorch is imported only when one is run."""

from cresceptron.pretrained._store import MODELS, Model, download, folder, installed, lack

__all__ = ["MODELS", "Model", "download", "folder", "installed", "lack"]
