"""The name and title under "Yours sincerely" say who wrote a letter, and state nothing."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from sources.document import Block, Kind
from sources.language.english.words import SIGN_OFF, STOP_WORDS
from sources.language.governing import has_a_main_verb
from sources.language.terms import find_words

SIGNATURE = "signature"
MOST_LINES = 4
MOST_WORDS = 14
_ENDS_WITH_A_SIGN_OFF = regex.compile(rf"(?:^|[.!?] ){SIGN_OFF}[,.!]?$", regex.I)
_SIGNED = regex.compile(rf"{SIGN_OFF}[,.!]? (?P<signer>.+)", regex.I)


def with_signatures_skipped(blocks: Sequence[Block]) -> list[Block]:
    result = list(blocks)
    for at, block in enumerate(blocks):
        if block.kind is not Kind.PARAGRAPH or block.level:
            continue
        signed = _SIGNED.fullmatch(block.text)
        if signed and only_names(signed["signer"]):
            first = at
        elif _ENDS_WITH_A_SIGN_OFF.search(block.text[-100:]):
            first = at + 1
        else:
            continue
        for place in range(first, min(first + MOST_LINES, len(blocks))):
            line = blocks[place]
            is_a_bold_name = line.kind is Kind.HEADING and place == at + 1 and block.text.endswith(",")
            is_a_line = is_a_bold_name or (line.kind is Kind.PARAGRAPH and not line.level)
            if place > at and not (is_a_line and only_names(line.text)):
                break
            result[place] = replace(line, kind=Kind.SKIPPED, level=0, reason=SIGNATURE)
    return result


def only_names(text: str) -> bool:
    """True of "Dr. Ada Byron, Head of Estates". A line with a figure or an address may be all that gives it."""
    if len(text) > 20 * MOST_WORDS or regex.search(r"[\d:@?!]", text) or has_a_main_verb(text):
        return False
    found = [word.text for word in find_words(text)]
    capitals = [word for word in found if word[0].isupper()]
    small = [word for word in found if not word[0].isupper() and word not in STOP_WORDS]
    is_a_sentence = text.endswith(".") and bool(small)
    return len(found) <= MOST_WORDS and len(capitals) > len(small) and not (is_a_sentence or text[0].islower())
