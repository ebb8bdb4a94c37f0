from unittest.mock import Mock

from cresceptron.vision import segmentation
from cresceptron.warm_up import warm_up


def test_it_reaches_the_kernels_that_refine_an_outline(monkeypatch):
    monkeypatch.setattr(segmentation, "figure", figure := Mock(wraps=segmentation.figure))
    warm_up()
    figure.assert_called()
