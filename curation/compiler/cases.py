"""Tell a document about one case, such as a contract, an incident or a meeting, from one that lays down rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile

import regex

from sources.digests import digest
from sources.document import Block, Kind
from sources.language.english import cases as english
from sources.language.english.calendar import MONTHS
from sources.language.english.words import INSTRUMENT_KINDS, NAME_JOINERS, PREPOSITIONS
from sources.language.terms import name_key, singular, terms, words
from sources.language.values import find_values

OPENING_BLOCKS = 10
MAX_LABEL_WORDS = 3
MAX_PARTICULAR_WORDS = 10
MAX_OPENING_CHARACTERS = 1000
NAME = regex.compile(
    r"\p{Lu}[\w&'’-]*(?:,? (?:Inc|Ltd|LLC|plc)\b| (?:\L<joiners> )?[\p{Lu}\d][\w&'’-]*)*", joiners=NAME_JOINERS
)
# The first party follows "between", and the second "and". What describes them is passed over.
PARTY = regex.compile(rf"(?:^|\band\b|;)\W*(?:the )?(?<name>{NAME.pattern})", joiners=NAME_JOINERS)
PHRASE_END = regex.compile(r"[:,(|–—#]| - |\S*\d|\b\L<ends>\b", regex.I, ends=PREPOSITIONS | MONTHS.keys() | {"and"})
IN_BRACKETS = regex.compile(r"\([^()]*\)")
SENTENCE_END = regex.compile(r"(?<=\w{4}|\))\.(?= \p{Lu}|$)")


@dataclass(frozen=True)
class Case:
    label: str = ""  # What a reader needs beside the title to tell a contract from others: its parties.
    marks: tuple[str, ...] = ()  # Equal for two documents about one case. There are none for standing rules.
    parties: tuple[str, ...] = ()


NO_CASE = Case()


def case_of(title: str, blocks: Sequence[Block]) -> Case:
    opening = [block for block in blocks if block.kind not in (Kind.HEADING, Kind.SKIPPED)][:OPENING_BLOCKS]
    heads = set(_heads(title))
    if not heads or not english.RULE_KINDS.isdisjoint(map(singular, heads)):
        return NO_CASE
    is_an_instrument = names_an_instrument(title)
    parties = _parties(opening, is_an_instrument)
    if parties or is_an_instrument:
        keys = tuple(sorted(map(name_key, parties)))
        return Case(" and ".join(name for name in parties if name not in title), (*terms(title), *keys), keys)
    if english.OCCASIONS.isdisjoint(heads):
        return NO_CASE
    return _occasion(title, opening, is_a_record=not english.RECORDS.isdisjoint(heads))


def names_an_instrument(title: str) -> bool:
    """True of "Hosting Agreement" and "Terms of Service", and not of "Contract Management"."""
    return not INSTRUMENT_KINDS.isdisjoint(_heads(title))


def _heads(title: str) -> Iterator[str]:
    """The word that ends each phrase of a title, and so says what kind of thing it is: "Minutes of the May meeting"."""
    for phrase in PHRASE_END.split(title):
        found = list(dropwhile(english.ONLY_NOTES.__contains__, reversed(words(phrase))))
        yield from found[:1]


def _parties(opening: Sequence[Block], is_an_instrument: bool) -> list[str]:
    for at, block in enumerate(opening):
        text = block.text[:MAX_OPENING_CHARACTERS]
        if not (cue := regex.search(english.BEFORE_PARTIES, text, regex.I)):
            continue
        before, after = text[: cue.start()], text[cue.end() :]
        if not is_an_instrument and not _speaks_of_an_instrument(before):
            continue
        if not words(after):  # They are listed below it.
            after = "; ".join(each.text[:MAX_OPENING_CHARACTERS] for each in opening[at + 1 : at + 4])
        sentence = SENTENCE_END.split(after, maxsplit=1)[0]
        names = [match["name"] for match in PARTY.finditer(IN_BRACKETS.sub("", sentence))]
        if len(names) > 1:
            return names[:2]
    labelled = list(_labelled(opening, english.PARTY_LABELS))
    return labelled if is_an_instrument else []


def _speaks_of_an_instrument(text: str) -> bool:
    kinds = INSTRUMENT_KINDS | {"memorandum", "order", "statement"}
    return not kinds.isdisjoint(words(text)) and bool(regex.search(english.IS_AN_INSTRUMENT, text, regex.I))


def _occasion(title: str, opening: Sequence[Block], *, is_a_record: bool) -> Case:
    """It has no label, since a date before each claim would be taken for the date of what the claim tells."""
    if any(map(str.isdigit, title)):
        return Case("", (*terms(title), name_key(title)))
    first = opening[0].text[:MAX_OPENING_CHARACTERS] if opening else ""
    particulars = list(_labelled(opening, english.OCCASION_LABELS))[:2]
    dates = (value for value in find_values(first) if value.kind == "date" and len(value.value) > len("2025-01"))
    if particulars := particulars or [first[date.start : date.end] for date in dates][:1]:
        return Case("", (*terms(title), *_marks(particulars)))
    # Nothing names the occasion, so only a copy with the same opening is known to be about the same one.
    return Case("", (*terms(title), digest(words(first)))) if is_a_record else NO_CASE


def _marks(particulars: Sequence[str]) -> Iterator[str]:
    """A date is a mark of its own, and the same one however it is written."""
    for particular in particulars:
        date = next((value for value in find_values(particular) if value.kind == "date"), None)
        rest = f"{particular[: date.start]} {particular[date.end :]}" if date else particular
        yield from [date.value] if date else []
        yield from [name_key(rest)] if words(rest) else []


def _labelled(opening: Sequence[Block], labels: frozenset[str]) -> Iterator[str]:
    """The values of lines such as "Supplier: Birch Ltd", and of a form's rows."""
    for block in opening:
        label, value = block.cells if len(block.cells) == 2 else block.text.partition(": ")[::2]
        named = words(label[:100])
        is_short = len(named) <= MAX_LABEL_WORDS and 0 < len(words(value[:200])) <= MAX_PARTICULAR_WORDS
        # A document's review date or version number says nothing of what it records.
        if is_short and not labels.isdisjoint(named) and english.OF_THE_DOCUMENT.isdisjoint(named):
            yield value.rstrip(".")
