"""Small pieces of the sentences that readers and commands report with."""


def counted(number: int, noun: str) -> str:
    """`1 photo`, `1,200 photos`, `2 classes`."""
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")
