"""Find the date on which a sentence says that something happened, and no other date that it holds."""

import re
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from sources.language.dates import find_dates
from sources.language.english import computing as english
from sources.language.english import logic
from sources.language.english.words import AUXILIARIES, PREPOSITIONS, SUBJECT_PRONOUNS
from sources.language.terms import find_words, fold, words
from sources.language.value import word_before
from sources.language.values import find_values
from wiki.answers.computed.days import NUMBER, UNIT, DaySpan, add, find_relative, nearest_to, read_length
from wiki.answers.computed.vocabulary import content_words, is_content, kin, root, roots

_BREAK = re.compile(english.CLAUSE_BREAK)
_OFFSET = re.compile(rf"\b({NUMBER} {UNIT}) (after|before) $", re.IGNORECASE | re.ASCII)


class Dated(NamedTuple):
    span: DaySpan | None  # None when the date cannot be resolved
    subject: str
    is_exact: bool  # the sentence does not narrow what was asked: "the boiler", not "the spare boiler"


class _When(NamedTuple):
    start: int
    end: int
    span: DaySpan | None


def event_words(phrase: str) -> list[str]:
    found = content_words(phrase)
    return [word for word in found if word not in english.LIGHT_WORDS - {"due", "first", "last"}] or found


def dates_of(
    wanted: list[str], text: str, origin: date | None, *, title: str = "", any_name: bool = False
) -> list[Dated]:
    """Find the dates that a text gives for an event.

    "Yesterday" counts from `origin`. With `any_name`, "project" may stand for "Project Alder".
    """
    whens = _whens(text, origin)
    masked = text
    for when in whens:
        masked = masked[: when.start] + "\0" * (when.end - when.start) + masked[when.end :]
    cuts = [(0, 0), *(match.span() for match in _BREAK.finditer(masked)), (len(text), len(text))]
    found, subject = [], ""
    for (joint, start), (end, _) in pairwise(cuts):
        clause = masked[start:end]
        own = _subject(clause)
        if text[joint:start] in ("and", "but", "then", ";", ".") and (not own or fold(own) in SUBJECT_PRONOUNS):
            clause = f"{subject} {clause}"
        else:
            subject = own
        inside = [when for when in whens if start <= when.start < end]
        if len(inside) != 1 or word_before(text, inside[0].start) in english.INEXACT_BEFORE_DATE:
            continue
        if (is_exact := _says(wanted, clause, title, any_name)) is not None and english.UNCERTAIN.isdisjoint(
            words(masked[:end])
        ):
            found.append(Dated(inside[0].span, re.sub(r"^(?:The|A|An) ", "", subject), is_exact))
    return found


def row_dates(wanted: list[str], names: list[str], cells: list[str], title: str) -> list[Dated]:
    """A row dates an event when the question names one of its cells in full, and the column of the date."""
    asked = frozenset().union(*map(kin, wanted))
    named = [cell for cell in cells if (own := roots(content_words(cell))) and own <= asked]
    context = roots(words(" ".join([title, *named, *(n for n, c in zip(names, cells, strict=False) if c in named)])))
    dated = [(n, found[0]) for n, cell in zip(names, cells, strict=False) if len(found := find_dates(cell)) == 1]
    return [
        Dated(DaySpan.of(value.value), named[0], True)
        for name, value in dated
        if named and all(kin(word) & (context | roots(words(name))) for word in wanted)
    ]


def _whens(text: str, origin: date | None) -> list[_When]:
    said = words(text)
    is_past = "will" not in said and any(word in logic.PAST_TENSE or word.endswith("ed") for word in said)
    whens = []
    for value in find_values(text):
        if value.kind != "date":
            continue
        start, span = value.start, None if value.unit else DaySpan.of(value.value) or nearest_to(origin, value.value)
        if span and span.is_day and (offset := _OFFSET.search(text, max(0, start - 50), start)):
            amount, unit = read_length(offset[1])
            start, span = (
                offset.start(),
                DaySpan.day(add(span.first, amount if offset[2] == "after" else -amount, unit)),
            )
        whens.append(_When(start, value.end, span))
    return whens + [_When(*relative) for relative in find_relative(text, origin, is_past=is_past)]


def _is_verb(word: str) -> bool:
    return word in AUXILIARIES or word in english.BASE_FORMS or (word.endswith("ed") and word.islower())


def _subject(clause: str) -> str:
    for word in find_words(clause):
        if _is_verb(word.text):
            return re.split(r"[\0:]", clause[: word.start])[-1].strip(" ,(")
    return clause.split("\0")[0].strip()


def _runs_on(between: list[str], any_name: bool) -> bool:
    return all(is_content(word) or (any_name and word in AUXILIARIES) for word in between)


def _says(wanted: list[str], clause: str, title: str, any_name: bool) -> bool | None:
    """Whether a clause says just what is wanted (True), a narrower thing (False), or something else (None)."""
    said = [word.text for word in find_words(clause.replace("\0", " on "))]
    folded = [fold(word) for word in said]
    if not logic.NEGATIONS.isdisjoint(folded):
        return None
    asked = frozenset().union(*map(kin, wanted))
    missing = [word for word in wanted if not kin(word) & roots(folded)]
    names_another = any(word[0].isupper() and is_content(word) and root(fold(word)) not in asked for word in said)
    if missing and (names_another or not roots(missing) <= roots(words(title))):
        return None
    hits = [at for at, word in enumerate(folded) if root(word) in asked]
    if not hits:
        return None
    is_exact, in_a_phrase, has_verb = True, False, False
    for at, word in enumerate(folded):
        is_an_aside = at > hits[-1] and has_verb and word in english.LIGHT_OBJECTS
        if at in hits:
            in_a_phrase = False
        elif word in PREPOSITIONS:
            in_a_phrase = True
        elif not is_content(said[at]) or word in english.LIGHT_WORDS or word.endswith("ly") or is_an_aside:
            pass
        elif _is_verb(said[at]):
            return None
        elif at < hits[-1] and _runs_on(said[at : min(hit for hit in hits if hit > at)], any_name):
            # "The boiler pump failed" is not about the boiler.
            if at - 1 in hits and not has_verb and not (any_name and said[at][0].isupper()):
                return None
            is_exact = False
        elif not in_a_phrase or at < hits[0]:
            return None
        has_verb = has_verb or _is_verb(said[at])
    return is_exact
