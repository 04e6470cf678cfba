"""Compare two sentences word by word."""

from difflib import SequenceMatcher
from typing import NamedTuple

import regex

# A word with the space after it. A number is one word, and so is each character of a script that has no spaces.
TOKEN = regex.compile(r"(?:\d+(?:[.,:]\d+)*|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|\w+(?:['’]\w+)?|\S)\s*|\s+")
ALIKE = 0.4  # Below this share of words in common, marking words only adds noise.
MAX_TOKENS = 1000  # Comparing takes quadratic time.


class Run(NamedTuple):
    text: str
    differs: bool


class WordDiff(NamedTuple):
    old: list[Run]
    new: list[Run]


def word_diff(old: str, new: str) -> WordDiff:
    """Mark the words that differ. Nothing is marked in texts that are very long, or that have little in common."""
    before, after = TOKEN.findall(old), TOKEN.findall(new)
    if not (old and new) or max(len(before), len(after)) > MAX_TOKENS or not are_alike(old, new):
        return WordDiff([Run(old, False)], [Run(new, False)])
    found = WordDiff([], [])
    matcher = SequenceMatcher(None, list(map(str.rstrip, before)), list(map(str.rstrip, after)), autojunk=False)
    for verb, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        found.old.extend(_runs(before[old_start:old_end], differs=verb != "equal"))
        found.new.extend(_runs(after[new_start:new_end], differs=verb != "equal"))
    return found


def are_alike(old: str, new: str) -> bool:
    before, after = _words(old), _words(new)
    return 2 * len(before & after) >= ALIKE * (len(before) + len(after))


def _runs(tokens: list[str], *, differs: bool) -> list[Run]:
    """The space after the last word is never marked."""
    text = "".join(tokens)
    marked = text.rstrip() if differs else ""
    return [run for run in (Run(marked, True), Run(text[len(marked) :], False)) if run.text]


def _words(text: str) -> set[str]:
    return {token.rstrip() for token in TOKEN.findall(text.casefold()) if token[0].isalnum()}
