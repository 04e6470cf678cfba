"""The text of a passage that states nothing: menus, greetings, and what its reader has already set aside."""

from collections.abc import Iterator, Sequence

import regex

from sources.document import Block, Kind
from sources.language.english import words as english
from sources.language.terms import words

MAX_GREETING_WORDS = 6
MAX_MENU_LABEL_WORDS = 4  # "Jump to a section:"
NAVIGATION = "navigation"


def reasons_to_skip(blocks: Sequence[Block], title: str, headings: Sequence[str]) -> Iterator[str]:
    """One for each block. It is empty for a block that is to be read."""
    introduction = ""  # The text before the list that a block is in.
    for block in blocks:
        if block.kind == Kind.SKIPPED:
            yield block.reason
        elif not words(block.text[:1000]) and block.kind != Kind.CODE:
            yield "no words"
        else:
            yield NAVIGATION if _is_navigation(block, introduction if block.level else "", title, headings) else ""
        if not block.level:
            introduction = block.text


def is_a_greeting(sentence: str) -> bool:
    if len(words(sentence)) > MAX_GREETING_WORDS or regex.search(r"\d", sentence):
        return False
    return bool(
        regex.fullmatch(rf"{english.SIGN_OFF}[,.!]?", sentence, regex.I)
        or regex.match(rf"{english.GREETING}(?:[,!.]|:?$| (?:to|for|all|everyone|\p{{Lu}}))", sentence, regex.I)
    )


def _is_navigation(block: Block, introduction: str, title: str, headings: Sequence[str]) -> bool:
    if block.kind not in (Kind.PARAGRAPH, Kind.ITEM) or not block.links:
        return False
    if len(words(block.text)) > sum(len(words(link.label)) for link in block.links):
        return False
    if any(map(_heads_contents, headings)) or regex.match(english.NAVIGATION, block.text, regex.I):
        return True
    completes_a_sentence = introduction.endswith(":") and len(words(introduction)) > MAX_MENU_LABEL_WORDS
    within_page = all(link.target.startswith("#") for link in block.links)
    return (within_page or _heads_contents(title)) and not completes_a_sentence


def _heads_contents(heading: str) -> bool:
    heading = heading.casefold()
    return heading in english.CONTENTS_HEADINGS or bool(regex.search(english.CONTENTS_OF_SOMETHING, heading))
