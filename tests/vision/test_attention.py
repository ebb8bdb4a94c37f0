from cresceptron import Retina, SearchOptions
from cresceptron._support.progress import silent
from cresceptron.vision import attention, screen
from cresceptron.vision.search import Search
from scenes import clutter, paste, toy


def test_with_no_patience_left_only_striking_looks_are_examined(toys, monkeypatch):
    monkeypatch.setattr(attention, "SCREENED", ((screen.suggestions, 0),))
    photo = paste(clutter(3), toy(1), 150, 130, 1.2, 30)[0]
    candidates = attention.attend(Search.of(toys.state, Retina(photo), SearchOptions()), silent)
    assert 0 < len(candidates) < attention.GLEANED / 2
    assert min(each.look.shape for each in candidates) > attention.STRIKING
    assert [found.label for found in toys.recognize(photo)] == ["bee"]
