"""From a backtracked response to the object's outline."""

from cresceptron.geometry import Outline
from cresceptron.network.planes import Network
from cresceptron.vision.fixation import Look
from cresceptron.vision.retina import Retina


def segment(network: Network, retina: Retina, look: Look, refine: bool) -> Outline:
    return network.exemplars[look.exemplar].outline.transformed(look.fitted)
