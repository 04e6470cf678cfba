"""How the lists of words in this package are written."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())
