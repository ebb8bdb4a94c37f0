"""Small pieces of the sentences that readers and commands report with."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    """`1 photo`, `1,200 photos`, `2 classes`."""
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


def listed(items: Sequence[object], separator: str = ", ", most: int = 5) -> str:
    """The first few items, and a count of the rest."""
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return separator.join(map(str, items[:most])) + rest
