"""Linear layers in 8 bits give nearly what they do in floating point."""

import pytest


def test_a_huge_token_does_not_blur_the_others(models):
    import torch

    from cresceptron.pretrained._int8 import quantize

    if not torch.cpu.get_capabilities().get("avx2"):
        pytest.skip("only x86 processors multiply in 8 bits")
    torch.manual_seed(0)
    layer, tokens = torch.nn.Linear(384, 96), torch.randn(1, 20, 384)
    tokens[0, 0] *= 1000
    tokens[0, 1] = 0
    tokens[0, 2], layer.weight.data[0] = 1, 1  # The largest products that there can be.
    with torch.inference_mode():
        exact = layer(tokens)
        quantize(layer)
        errors = (layer(tokens) - exact).norm(dim=-1) / exact.norm(dim=-1)
    assert errors.max() < 0.03
