"""Have a model write the sections that are due, and have each line checked. It never sees earlier prose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from curation.articles import outlining
from curation.articles.planning import ASIDE, Plan, PlannedSection
from curation.llm.guidance import guidance
from tenants.llm import calling
from tenants.llm.faults import Cause, Fault
from tenants.llm.models import Purpose
from tenants.llm.requests import NUMBER, TEXT, Prompt, Request, handle_in, list_of, record, records_in
from tenants.llm.setup import Model
from wiki.writing import checking
from wiki.writing.lines import FORM, Line, Text, parse
from wiki.writing.quotes import Quote, listed

SCHEMA = record(sections=list_of(record(n=NUMBER, text=TEXT)))
PROMPT = Prompt("curation.articles", "sections.v1.txt", Purpose.ARTICLE, SCHEMA, ending=FORM)
SHARE_OF_WORDS = 0.26  # of its claims' words, which a section may take
LEAST_WORDS = 30
SUMMARY_WORDS = 110
CHARACTERS_A_WORD = 6.3  # Words are not counted, since some scripts have no spaces.


@dataclass
class Assignment:
    """One section to write, and what has come of it."""

    plan: Plan
    section: PlannedSection
    quotes: list[Quote]
    lines: Sequence[Line] = ()
    replaced: int = 0  # written lines that gave way to their claims

    @property
    def words(self) -> int:
        stated = sum(len(quote.text) for quote in self.quotes) / CHARACTERS_A_WORD
        allowed = max(LEAST_WORDS, 5 * round(SHARE_OF_WORDS * stated / 5))
        return min(allowed, SUMMARY_WORDS) if self.plan.is_summary else allowed


def outline(plans: Sequence[Plan], model: Model) -> list[Plan]:
    """Place the claims that have no section. Returns the plans that have none left."""
    asked = [plan for plan in plans if plan.unplaced]
    requests = [outlining.request_for(plan, _sources(plan)) for plan in asked]
    for plan, outcome in zip(asked, calling.call_all(model, requests), strict=True):
        if not isinstance(outcome, Fault):
            plan.place(outcome)
        elif outcome.stops_work:
            raise outcome
    return [plan for plan in plans if not plan.unplaced]


def write(plans: Sequence[Plan], model: Model) -> list[Assignment]:
    """The due sections that now have checked text. One call writes those of a page."""
    pages = [[_assignment(plan, section) for section in plan.due if section.position != ASIDE] for plan in plans]
    written = []
    for batch, outcome in calling.work_through(model, list(filter(None, pages)), lambda each: _request(each, model)):
        if not isinstance(outcome, Fault):
            written += [(batch[at], lines) for at, lines in outcome.items()]
        elif outcome.stops_work:
            raise outcome
    texts = [Text(lines, each.quotes, heading=_heading(each)) for each, lines in written]
    for (assignment, _), checked in zip(written, checking.check(model, texts), strict=True):
        assignment.lines, assignment.replaced = checked.lines, checked.replaced
    aside = [_assignment(plan, section) for plan in plans for section in plan.due if section.position == ASIDE]
    return [*(assignment for assignment, _ in written if assignment.lines), *aside]


def _assignment(plan: Plan, section: PlannedSection) -> Assignment:
    return Assignment(plan, section, [Quote.of(entry.evidence) for entry in section.entries])


def _request(batch: Sequence[Assignment], model: Model) -> Request[Mapping[int, list[Line]]]:
    plan = batch[0].plan
    data: dict[str, Any] = guidance(model.endpoint, [quote.text for each in batch for quote in each.quotes])
    data |= {"page": plan.title, "is_document": plan.is_summary}
    data["sections"] = [
        {"n": n, "heading": each.section.heading, "words": each.words, "claims": listed(each.quotes)}
        for n, each in enumerate(batch, 1)
    ]
    max_tokens = 300 + 5 * sum(each.words for each in batch)
    return Request(PROMPT, data, lambda reply: _lines_in(reply, batch), max_tokens, quotes=_sources(plan))


def _lines_in(reply: str, batch: Sequence[Assignment]) -> dict[int, list[Line]]:
    found = {}
    for section in records_in(reply, "sections"):
        if (at := handle_in(section, "n", len(batch))) is not None and isinstance(section.get("text"), str):
            found[at] = parse(section["text"], len(batch[at].quotes))
    if not any(line.cites for lines in found.values() for line in lines):
        raise Fault(Cause.MALFORMED, "The model's reply cited none of the claims.")
    return {at: lines for at, lines in sorted(found.items()) if lines}


def _heading(assignment: Assignment) -> str:
    return " › ".join(filter(None, [assignment.plan.title, assignment.section.heading]))


def _sources(plan: Plan) -> tuple[str, ...]:
    """All of the page's, since a heading may have come from any of them."""
    return tuple(sorted({entry.evidence.source.name for entry in plan.entries}))
