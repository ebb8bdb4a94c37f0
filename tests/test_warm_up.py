from unittest.mock import Mock

from cresceptron._workflows.warm_up import warm_up
from cresceptron.vision import segmentation


def test_it_reaches_the_kernels_that_refine_an_outline(monkeypatch):
    monkeypatch.setattr(segmentation, "figure", figure := Mock(wraps=segmentation.figure))
    warm_up()
    figure.assert_called()
