"""Tell a look-alike from an answer: a claim that says the right kind of thing of another place, party, case or year.

To a model, "the Washington office is on the 6th floor" nearly answers a question about the Chicago office.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise

import regex

from sources.language.english.asking import (
    BEFORE_A_BOUND,
    BEFORE_A_DUE_TIME,
    LEAD_TIME,
    OPPOSITE_KINDS,
    PARTIES,
    RANGE_ENDS,
    RUNS_OUT,
    SPEAKS_OF_LEAD_TIME,
    WANTS_A_LENGTH,
    WANTS_TIME_OF_A_THING,
)
from sources.language.english.words import STOP_WORDS
from sources.language.measures import DURATION, FREQUENCY, measures_in, with_frequencies
from sources.language.terms import find_words, stem, terms, words
from sources.language.value import word_before
from sources.language.values import find_values
from wiki.search.bands import of_other_bands
from wiki.search.hits import Hit
from wiki.search.occasions import of_other_occasions
from wiki.search.question import Question
from wiki.search.retrieval import Retrieval

# A name in this share of a wiki's claims is the organisation's own, which a document need not repeat.
EVERYWHERE, LEAST_EVERYWHERE = 0.02, 20
ALIKE = 0.3  # the likeness at which one word may stand for another
PARTY_STEMS = [frozenset(map(stem, line.split())) for line in PARTIES]
POSSESSIVE = regex.compile(r"(?<=\w)['’]s?(?= )")
CODE = regex.compile(r"\p{L}+\d+\w*|\d{3,}(?!st|nd|rd|th)\p{L}+")
FOR_WHOM = regex.compile(r"\bfor (?:an? |the )?(\w+)\W*$", regex.I)


def other_cases(hits: Collection[Hit], retrieval: Retrieval) -> set[Hit]:
    """Those of the hits that are about something else than the question names. English only, as it reads capitals."""
    question, matcher = retrieval.question, retrieval.matcher
    if not question.is_english:
        return set()
    everywhere = max(LEAST_EVERYWHERE, EVERYWHERE * matcher.total)
    names = {name for name in _names(question) if matcher.counts.get(name, 0) < everywhere}
    years = _years(question.text)
    by_source = defaultdict(list)
    for hit in retrieval.hits.values():
        by_source[hit.revision].append(hit)

    other_occasions = of_other_occasions(question.text, by_source)
    other_bands = of_other_bands(question.text, retrieval.hits.values())

    def is_another_case(hit: Hit) -> bool:
        source = by_source[hit.revision]
        said = {term for other in source if other.block == hit.block for term in other.match.words}
        said.update(terms(" ".join(hit.section)))
        return (
            any(not _holds_for_whole_source(name, hit, source) for name in names - said)
            or _is_of_another_kind(hit, question, said)
            or _is_of_another_party(hit, question, said)
            or _is_of_the_opposite_kind(hit, question)
            or _is_of_another_year(hit, years)
            or hit.revision in other_occasions
            or hit in other_bands
            or _is_the_other_end(hit, question)
            or _gives_a_time_for_a_length(hit, question)
            or _gives_notice_for_an_amount(hit, question)
        )

    return set(filter(is_another_case, hits))


def _names(question: Question) -> set[str]:
    """The terms that a question writes with a capital, unless it writes them all so, and codes such as "401k"."""
    text = question.text
    values = [value for value in find_values(text) if value.kind in ("date", "weekday", "time", "quantity", "money")]
    inner = [
        word
        for word in find_words(text)
        if text[: word.start].rstrip(" \"'“‘(")[-1:] not in ".?!:"  # not the first of a sentence
        and not any(value.start <= word.start < value.end for value in values)
    ]
    if not any(word.text.islower() for word in inner):
        return set()
    named = (word.text for word in inner if (word.text[0].isupper() and word.text[1:]) or CODE.fullmatch(word.text))
    return {term for name in named for term in terms(name)}.intersection(question.terms)


def _holds_for_whole_source(name: str, hit: Hit, source: list[Hit]) -> bool:
    """A contract names its party once. But a name that heads another section, or is in another row, stays there."""
    naming = [other for other in source if name in other.match.words or name in _initials(other.title)]
    is_heading = any(name in terms(" ".join(other.section)) for other in naming)
    is_of_other_rows = hit.is_row and all(other.is_row for other in naming)
    return (bool(naming) and not is_heading and not is_of_other_rows) or name in _initials(hit.title)


def _initials(title: str) -> set[str]:
    """Of each run of its words: "San Francisco" is "SF", and "D.C." is "DC"."""
    letters = "".join(word[0] for word in words(title))
    return {letters[start:end] for start in range(len(letters)) for end in range(start + 2, len(letters) + 1)}


def _is_of_another_kind(hit: Hit, question: Question, said: set[str]) -> bool:
    """Whether the question asks about "sick leave", and the claim stands under "Annual leave"."""
    headed = {pair for heading in (hit.title, *hit.section) for pair in _compounds(heading)}
    for kind, thing in _compounds(question.text):
        is_lacking = kind in question.terms and kind not in said and hit.match.likeness.get(kind, 0) < ALIKE
        if is_lacking and any(same == thing and other not in question.terms for other, same in headed):
            return True
    return False


def _is_of_another_party(hit: Hit, question: Question, said: set[str]) -> bool:
    """Whether the question asks about "a staff meal" or "a meal for staff", and the claim has "a visitor's meal"."""
    asked = set(_compounds(POSSESSIVE.sub("", question.text)))
    if whom := FOR_WHOM.search(question.text):
        asked.update((stem(whom[1].lower()), thing) for thing in question.terms)
    for party, thing in asked:
        same = {word for group in PARTY_STEMS if party in group for word in group}
        if not same or party in said or same.intersection(terms(hit.text)):
            continue
        others = {word for group in PARTY_STEMS for word in group}.difference(same, question.terms)
        if any(owner in others and owned == thing for owner, owned in _compounds(POSSESSIVE.sub("", hit.text))):
            return True
    return False


def _is_of_the_opposite_kind(hit: Hit, question: Question) -> bool:
    """Whether the question asks about part-time staff, and the claim speaks only of full-time staff."""

    def kinds_in(text: str, pair: tuple[str, str]) -> set[str]:
        return {kind for kind in pair if regex.search(rf"\b(?:{kind})\b", text, regex.I)}

    said = " ".join([*hit.section, hit.text])
    both = ((kinds_in(question.text, pair), kinds_in(said, pair)) for pair in OPPOSITE_KINDS)
    return any(asked and stated and asked.isdisjoint(stated) for asked, stated in both)


def _compounds(text: str) -> Iterator[tuple[str, str]]:
    """The stems of each two words that stand together with only a space between."""
    for first, second in pairwise(find_words(text)):
        pair = first.text.lower(), second.text.lower()
        if text[first.end : second.start] == " " and all(word.isalpha() and word not in STOP_WORDS for word in pair):
            yield stem(pair[0]), stem(pair[1])


def _is_the_other_end(hit: Hit, question: Question) -> bool:
    """Whether the question asks for a maximum, and the claim sets only a minimum. Or the other way round."""
    wanted = {RANGE_ENDS[word] for word in words(question.text) if word in RANGE_ENDS}
    if len(wanted) != 1:
        return False
    # A time within which something is due is no limit on the thing, so only the word itself counts there.
    bounds = {measure.bound for measure in hit.frame.measures if not measure.is_of_time}
    bounds.update(RANGE_ENDS[word] for word in words(hit.text) if word in RANGE_ENDS)
    return bounds == {-wanted.pop()}


def _gives_a_time_for_a_length(hit: Hit, question: Question) -> bool:
    """Whether the question asks how long a thing must be, and the claim says only when it is due or runs out."""
    if not regex.search(WANTS_A_LENGTH, question.text, regex.I):
        return False
    tokens = with_frequencies(hit.frame.tokens)
    measures = list(measures_in(tokens))
    runs_out = bool(regex.search(RUNS_OUT, hit.text, regex.I))
    return bool(measures) and all(
        each.what == FREQUENCY
        or (each.what == DURATION and (runs_out or (each.at > 0 and tokens[each.at - 1].text in BEFORE_A_DUE_TIME)))
        for each in measures
    )


def _gives_notice_for_an_amount(hit: Hit, question: Question) -> bool:
    """Whether the question asks for days of holiday, and the claim ends by saying how early to ask for them."""
    asks = regex.search(WANTS_TIME_OF_A_THING, question.text, regex.I)
    if not asks or regex.search(SPEAKS_OF_LEAD_TIME, question.text, regex.I):
        return False
    notice = regex.search(LEAD_TIME, hit.text, regex.I)
    return bool(notice and not find_values(hit.text[notice.end() :]))


def _is_of_another_year(hit: Hit, years: set[str]) -> bool:
    if not years:
        return False
    where = " | ".join([hit.title, *hit.section, hit.text])
    return bool(_years(where)) and years.isdisjoint(words(where))


def _years(text: str) -> set[str]:
    """The years in which a text puts something. "Since 2020" puts it in no one year."""
    dates = (value for value in find_values(text) if value.kind == "date" and value.value[:4].isdecimal())
    return {date.value[:4] for date in dates if word_before(text, date.start) not in {*BEFORE_A_BOUND, "from"}}
