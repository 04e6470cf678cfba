"""Tell the incident, meeting or report that a question names, by its date or its reference, from the others."""

from collections.abc import Iterable, Mapping, Sequence

import regex

from sources.language.english.asking import BEFORE_A_BOUND
from sources.language.english.calendar import MONTHS
from sources.language.terms import name_key
from sources.language.value import word_before
from sources.language.values import find_values
from wiki.search.hits import Hit

DATE_MARK = regex.compile(r"\d{4}-\d\d(?:-\d\d)?|--\d\d(?:-\d\d)?")
LONE_MONTH = regex.compile(r"(?<!\d\w{0,2} (?:of )?)\b(?:in|during|the|of|last) (\p{Lu}\p{Ll}+)\b(?!,? \d)")

Day = tuple[str, str, str]  # A year, a month and a day, of which any may be unknown.


def of_other_occasions(question: str, by_revision: Mapping[int, Sequence[Hit]]) -> set[int]:
    """The revisions that record another occasion than the one that a question names."""
    occasions = {pk: hits for pk, hits in by_revision.items() if hits[0].frame.has_a_case and not hits[0].frame.parties}
    if not occasions:
        return set()
    days, asked = _days_in(question), f" {name_key(question)} "
    named = {pk for pk, hits in occasions.items() if any(f" {mark} " in asked for mark in _references(hits[0]))}
    named_titles = {occasions[pk][0].title for pk in named}
    return {
        pk
        for pk, hits in occasions.items()
        if pk not in named and (hits[0].title in named_titles or (days and _is_of_other_days(hits, days)))
    }


def _references(hit: Hit) -> list[str]:
    return [mark for mark in hit.frame.within if " " in mark and any(map(str.isdigit, mark))]


def _is_of_other_days(hits: Sequence[Hit], days: Sequence[Day]) -> bool:
    """Minutes of May can speak of a day in June, and then they may answer for it."""
    own = [*(_day(mark) for mark in hits[0].frame.within if DATE_MARK.fullmatch(mark)), *_days_in(hits[0].title)]
    mentioned = [*own, *(day for hit in hits for day in _days_in(hit.text))]
    return bool(own) and not any(_may_be_one(ours, theirs) for ours in mentioned for theirs in days)


def _days_in(text: str) -> list[Day]:
    dates = (value for value in find_values(text) if value.kind == "date")
    days = [_day(date.value) for date in dates if word_before(text, date.start) not in {*BEFORE_A_BOUND, "from"}]
    months = (MONTHS.get(word.lower()) for word in LONE_MONTH.findall(text))
    return [*days, *(("", f"{month:02}", "") for month in months if month)]


def _day(written: str) -> Day:
    year, month, day, *_ = *written.replace("--", "-").split("-"), "", ""
    return year, month, day


def _may_be_one(ours: Iterable[str], theirs: Iterable[str]) -> bool:
    return all(one == other or not (one and other) for one, other in zip(ours, theirs, strict=True))
