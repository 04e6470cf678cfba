"""The words of English, by which a typing error is told from a word that is merely rare."""

from collections.abc import Mapping
from functools import cache


@cache
def dictionary() -> Mapping[str, int]:
    """How often each word is used. It takes 25 MB, so only a process that meets a doubtful word loads it."""
    from spellchecker import SpellChecker

    return SpellChecker(language="en").word_frequency.dictionary
