"""What "Otherwise" and "In all other cases" are the alternative to."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import regex

from curation.compiler.context import SENTENCE_END
from curation.compiler.units import count_negated
from sources.chunking import Passage
from sources.digests import digest
from sources.language import governing
from sources.language.english import clauses as english
from sources.language.typography import without_numbering

FARTHEST_CONDITION = 2  # blocks back, since a note may stand between
_ALL_OTHERS = regex.compile(english.ALL_OTHERS, regex.I)


class Earlier(NamedTuple):
    """A statement of the same passage."""

    leads: tuple[str, ...]
    text: str
    block: int
    is_an_item: bool


def negated_by(text: str, leads: Sequence[str], earlier: Sequence[Earlier]) -> list[str]:
    """The context that `text` needs, beside its own lead-ins. `earlier` is in the order of the passage."""
    if not governing.is_an_alternative(text):
        return []
    # "You must not: ... Otherwise break the law." is one more item.
    if leads and leads[-1].endswith(":") and not regex.search(r"[,:]", text) and not governing.has_a_main_verb(text):
        return []
    branches = list(_branches(tuple(leads), earlier))
    blocks = list(dict.fromkeys(each.block for each in branches))[:FARTHEST_CONDITION]
    near = list(takewhile(lambda each: each.block in blocks, branches))
    listed = list(takewhile(lambda each: each.is_an_item, branches)) if _ALL_OTHERS.match(text) else []
    count = count_negated(text, [each.text for each in branches], within=len(near))
    cases = [each.text for each in reversed(branches[: max(count, len(listed))])]
    # Above the alternative, a bare "If it rains" would seem to be its condition.
    bare = [case for case in cases if not SENTENCE_END.search(case)]
    return [*([apart_from(bare)] if bare else []), *(case for case in cases if case not in bare)]


def _branches(leads: tuple[str, ...], earlier: Sequence[Earlier]) -> Iterator[Earlier]:
    """What stands directly under the same lead-ins, the nearest first. A list is there as its lead-in."""
    seen = set()
    for each in takewhile(lambda each: each.leads[: len(leads)] == leads, reversed(earlier)):
        inner = each.leads[len(leads) :]
        sets_the_case = inner and (governing.has_a_condition(inner[0]) or inner[0].endswith("?"))
        if not sets_the_case and governing.has_a_condition(each.text):
            inner = ()
        if (text := inner[0] if inner else each.text) not in seen:
            seen.add(text)
            yield each._replace(text=text, is_an_item=each.is_an_item and not inner)


def apart_from(cases: Sequence[str]) -> str:
    quoted = " and ".join(f"“{case.rstrip(':,;')}”" for case in cases)
    return (english.APART_FROM_CASES if len(cases) > 1 else english.APART_FROM_A_CASE).format(quoted)


def negated_headings(passages: Sequence[Passage]) -> Iterator[tuple[str, str]]:
    """For each passage under a heading such as "Otherwise", its key and the context that says what that negates."""
    below: dict[tuple[str, ...], list[str]] = {}
    for passage in passages:
        for depth, numbered in enumerate(passage.headings):
            heading = without_numbering(numbered, is_heading=True)
            siblings = below.setdefault(passage.headings[:depth], [])
            if siblings[-1:] != [heading]:
                siblings.append(heading)
            if siblings[1:] and _is_an_alternative(heading):
                cases = list(takewhile(_is_a_case, reversed(siblings[:-1])))
                yield key_of(passage), apart_from(cases[::-1] or siblings[-2:-1])


def key_of(passage: Passage) -> str:
    return digest(passage.headings, passage.text)


def _is_an_alternative(heading: str) -> bool:
    """A section such as "All other questions" makes sense without the one before it."""
    return governing.is_an_alternative(heading) and not regex.match(english.THE_REST, heading, regex.I)


def _is_a_case(heading: str) -> bool:
    return governing.opens_with_a_condition(heading) and not _is_an_alternative(heading)
