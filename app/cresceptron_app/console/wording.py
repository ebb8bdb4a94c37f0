"""Messages and names as the window words them."""

from collections.abc import Sequence

from cresceptron import counted


def sentence(text: str) -> str:
    """One of the engine's messages, which begin in lower case, as a sentence. A file's name is kept."""
    first = text.split(" ", 1)[0]
    text = text[:1].upper() + text[1:] if first.isalpha() else text
    return text if not text or text[-1] in ".?!…" else text + "."


def first_of(problems: Sequence[str]) -> str:
    more = f" And {counted(len(problems) - 1, 'more problem')}." if len(problems) > 1 else ""
    return sentence(problems[0]) + more


def short(text: str, most: int = 40) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
