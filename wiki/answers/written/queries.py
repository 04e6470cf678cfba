"""Have a model turn a question into a typed query. Code runs it, if it accounts for all of the question."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import regex

from sources.language.english import logic
from sources.language.english.asking import ASKING_WORDS
from sources.language.english.queries import COMPUTABLE, OPERATING, OPERATION_CUES
from sources.language.english.words import PREPOSITIONS
from sources.language.frames import Frame
from sources.language.terms import words
from sources.language.tokens import Token
from tenants.errors import Refusal
from tenants.llm import calling
from tenants.llm.faults import Cause, Fault
from tenants.llm.models import Purpose
from tenants.llm.requests import Prompt, Request, json_in
from tenants.llm.setup import Model
from tenants.llm.waiting import Patience
from tenants.scope import tenant_scope
from wiki.answers.computed.catalogue import describe_tables
from wiki.answers.computed.executor import execute
from wiki.answers.computed.query import MAX_TEXT, SCHEMA, Query
from wiki.answers.computed.questions import compute
from wiki.answers.computed.results import Computation
from wiki.answers.computed.vocabulary import content_words, kin, roots
from wiki.clocks import Moment, in_force
from wiki.models import Answer

NO_QUERY = "none"
_OPERATIONS = {"type": "string", "enum": [*SCHEMA["properties"]["operation"]["enum"], NO_QUERY]}
_SCHEMA = SCHEMA | {"properties": SCHEMA["properties"] | {"operation": _OPERATIONS}}
PROMPT = Prompt("wiki.answers.written", "query.v1.txt", Purpose.QUERY, _SCHEMA)
DIRECTIONS = {"above": {"above", "at_least", "highest"}, "below": {"below", "at_most", "lowest"}}
NEGATIVE_TESTS = {"is_not", "blank"}


def may_be_computable(question: str) -> bool:
    return len(question) <= MAX_TEXT and bool(regex.search(COMPUTABLE, question, regex.I))


def computed(question: str, moment: Moment, model: Model, patience: Patience) -> Computation | None:
    with tenant_scope(model.tenant_id):
        tables = describe_tables(question, moment)
        headers = {column["name"] for table in tables for column in table["columns"][:1]}
        rows = in_force(moment).filter(wording__shape="row", wording__layout__columns__has_any_keys=sorted(headers))
        quotes = tuple(rows.values_list("source__name", flat=True).distinct()) if headers else ()
    data = {"tables": tables, "question": question}
    try:
        query = calling.call(model, Request(PROMPT, data, _query_in, 300, quotes=quotes, question=question), patience)
        if not query or not is_faithful(query, question, tables):
            return None
        with tenant_scope(model.tenant_id):
            found = execute(query, moment)
    except Refusal:
        return None
    except Fault as fault:
        if fault.stops_work:
            raise
        return None
    return found if found.claims else None


def is_faithful(query: Query, question: str, tables: Sequence[dict[str, Any]]) -> bool:
    """Whether the query has the question's values, bounds, negations and words, and none of its own."""
    literals = [*(value for found in query.filters for value in found.values), *query.phrases]
    numbers = [str(abs(number)) for number in (query.limit * (query.limit > 1), query.amount) if number]
    asked, given = Frame.of(question), [Frame.of(text) for text in (*literals, *numbers, str(query.on or ""))]
    if {value.text for value in asked.values} != {value.text for frame in given for value in frame.values}:
        return False
    said = roots(token.text for token in asked.tokens if not token.is_value)
    if not all(roots(token.text for token in frame.tokens if token.is_content) <= said for frame in given):
        return False
    tests = {found.test for found in query.filters}
    if bool(asked.negations) != bool(tests & NEGATIVE_TESTS) or "or" in asked.plain_words:
        return False
    bounds = {logic.BOUNDS[word] for word in asked.plain_words if word in logic.BOUNDS} if asked.values else set()
    bounds = {{"after": "above", "before": "below"}.get(bound, bound) for bound in bounds} if tests else set()
    if any(bool(tests & wanted) != (bound in bounds) for bound, wanted in DIRECTIONS.items()):
        return False
    return _has_the_operation(query, question) and _accounts_for(asked, query, literals, tables)


def _has_the_operation(query: Query, question: str) -> bool:
    used = {query.operation.value, query.rank}
    cued = [set(wanted.split()) for cue, wanted in OPERATION_CUES.items() if regex.search(cue, question, regex.I)]
    return all(used & wanted for wanted in cued)


def _accounts_for(asked: Frame, query: Query, literals: list[str], tables: Sequence[dict[str, Any]]) -> bool:
    """A word that the query lacks may be a condition that it dropped. One may stand for each column that it adds."""
    names = [query.table, query.event, query.among, query.unit, *literals, *query.columns]
    known = roots([*words(" ".join([*names, *(table["table"] for table in tables)])), *OPERATING, *ASKING_WORDS])
    tokens = (Token(""), *asked.tokens, Token(""))
    unknown = [at for at, token in enumerate(tokens) if _is_a_word(token) and known.isdisjoint(kin(token.text))]
    said = {root for token in asked.tokens if token.text not in OPERATING for root in kin(token.text)}
    unnamed = [name for name in (query.column, query.group_by) if name and said.isdisjoint(roots(content_words(name)))]
    # A name, "for travel" and "overdue invoices" narrow the question, and name no column.
    narrows = (tokens[at].kind or tokens[at - 1].text in PREPOSITIONS or _is_a_word(tokens[at + 1]) for at in unknown)
    return len(unknown) <= len(unnamed) and not any(narrows)


def _is_a_word(token: Token) -> bool:
    return bool(token.text) and token.is_content


def _query_in(reply: str) -> Query | None:
    written = json_in(reply)
    if isinstance(written, dict) and written.get("operation") == NO_QUERY:
        return None
    try:
        return Query.from_json(written)
    except Refusal:
        raise Fault(Cause.MALFORMED) from None


def computation_behind(answer: Answer, moment: Moment) -> Computation | None:
    """Run again what a computed answer ran, whoever made the query."""
    with suppress(Refusal):
        return execute(Query.from_json(answer.query), moment) if answer.query else compute(answer.question, moment)
    return None
