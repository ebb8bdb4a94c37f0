"""The one rule by which two spellings name the same class or turntable object."""

import unicodedata
from collections.abc import Collection


def normalize_label(text: str) -> str:
    """Labels that look the same are the same, whatever their spaces and accents were typed with."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def match_label(text: str, known: Collection[str]) -> str:
    """The known label that `text` names or, if there is none, its normal form.

    A project file may hold labels that are not in normal form, even two that differ only in their spaces.
    """
    if text in known:
        return text
    normal = normalize_label(text)
    return next((label for label in known if normalize_label(label) == normal), normal)


def case_clashes(labels: Collection[str], about: Collection[str]) -> list[str]:
    """A warning for each set of `labels` that differ only in case, if one of them is among `about`."""
    groups: dict[str, list[str]] = {}
    for label in labels:
        groups.setdefault(label.casefold(), []).append(label)
    return [
        f"{' and '.join(map(repr, group))} differ only in case, and are separate classes: "
        "if they are one, rename one to the other"
        for group in groups.values()
        if len(group) > 1 and any(label in about for label in group)
    ]
