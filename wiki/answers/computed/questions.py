"""Compute the answer to a question, if all of the question is understood."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sources.language.english.computing import PEOPLE
from sources.language.english.words import STOP_WORDS
from sources.language.terms import singular, words
from sources.language.values import find_values
from sources.readers.grid.customs import DATES, NUMBERS
from tenants.errors import Refusal
from wiki.answers.computed import catalogue, matching
from wiki.answers.computed.changes import what_changed
from wiki.answers.computed.executor import execute
from wiki.answers.computed.guesses import Guesses, Unresolved, agreed
from wiki.answers.computed.parsing import prose, tabular
from wiki.answers.computed.parsing.tags import NotUnderstood, Words
from wiki.answers.computed.query import MAX_TEXT, Calculation
from wiki.answers.computed.results import Computation
from wiki.answers.computed.spellings import settle_question
from wiki.answers.computed.vocabulary import roots
from wiki.clocks import Moment

MAX_TABLES = 5  # a question that fits more than this names none of them
_COURTESY = re.compile(r"^(?:please,? |(?:can|could) you (?:please )?(?:tell me )?)|,? please$", re.IGNORECASE)


def compute(question: str, moment: Moment) -> Computation | None:
    question = _COURTESY.sub("", " ".join(question.split()).rstrip("?.! "))
    question = re.sub(r"(?i)\b(what|who|when)['’]s\b", r"\1 is", question)
    if len(question) > MAX_TEXT:
        return None
    if changes := what_changed(question, moment):
        return changes
    found: list[Computation | None] = []

    def under(guesses: Guesses) -> Computation | None:
        found.append(_computed(question, moment, guesses))
        return found[-1]

    try:
        return agreed(under, gist=lambda outcome: outcome and (outcome.value, outcome.text))
    except Unresolved as doubt:
        understood = next(filter(None, found))
        blank: dict[str, Any] = {"value": None, "claims": [], "rows": [], "outcomes": []}
        query = {"operation": understood.query["operation"]}  # the rest of it holds a guess
        return replace(understood, text=str(doubt), query=query, valid_on=moment.valid_on, **blank)


def _computed(question: str, moment: Moment, guesses: Guesses) -> Computation | None:
    # To count mentions of "03/04/2025" is to look for those characters.
    if not prose.asks_for_mentions(question):
        question = settle_question(question, DATES, guesses)
    with suppress(Refusal):
        of_prose = _of_prose(question, moment)
        return of_prose or _of_tables(settle_question(question, NUMBERS, guesses), moment)
    return None


def _of_prose(question: str, moment: Moment) -> Computation | None:
    for query in prose.readings(question):
        with suppress(Refusal):
            found = execute(query, moment)
            if query.among:
                is_sure = bool(found.claims) or all(map(prose.is_a_plain_name, query.phrases))
            else:
                # A claim that gives only a year or a month says it better itself.
                is_sure = query.operation != Calculation.WHEN or (bool(found.claims) and len(found.value or "-") != 4)
            if is_sure:
                return found
    return None


def _of_tables(question: str, moment: Moment) -> Computation | None:
    said = Words(question, moment.valid_on)
    if not tabular.asks_of_a_table(said):
        return None
    searchable = {word for word in said.unknown if word not in STOP_WORDS and word.isalnum()}
    needed = {word for word in searchable if singular(word) not in PEOPLE}
    held = catalogue.headers_with(searchable or set(said.folded) - STOP_WORDS)
    headers = [header for header, found in held.items() if needed <= found]
    if len(headers) > MAX_TABLES:
        return None
    readings = []
    for header in headers:
        if (table := catalogue.load(header, moment)).rows:
            with suppress(NotUnderstood):
                tags = said.against(table)
                guesses = sum(tag.is_kin for tag in tags)
                readings += [(guesses, header, table, query) for query in tabular.readings(said, tags, table)]
    results = []
    # A table with an Amount column is asked about "the amount" before one with a Cost column is.
    fewest = min((guesses for guesses, *_ in readings), default=0)
    for guesses, header, table, query in readings:
        if guesses == fewest:
            table = catalogue.load(header, replace(moment, valid_on=query.on)) if query.on else table
            if (part := table.within(query.table)).rows:
                results.append(execute(query, moment, table=part))
    if not results or any(other.value != results[0].value for other in results):
        return None
    counts = any(tag.role == "count" for tag in said.tags)
    return None if counts and searchable and _prose_states_it(searchable, moment) else results[0]


def _prose_states_it(wanted: set[str], moment: Moment) -> bool:
    """Whether a sentence gives the count. Beside "we have 250 employees", a table of five must not be counted."""
    sentences = (
        matching.with_words(wanted, moment).exclude(wording__shape="row").values_list("wording__text", flat=True)
    )
    for text in sentences[: matching.MAX_READ]:
        counted = (words(text[value.end :])[:2] for value in find_values(text) if value.kind == "number")
        if roots(wanted) <= roots(words(text)) and any(roots(nouns) & roots(wanted) for nouns in counted):
            return True
    return False
