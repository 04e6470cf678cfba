"""Have a model write the sections that are due, and have each line checked. It never sees earlier prose."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from curation.articles import outlining
from curation.articles.planning import ASIDE, Plan, PlannedSection, audience_of
from curation.llm.guidance import guidance
from sources.audiences import Audience
from tenants.llm import calling
from tenants.llm.faults import Cause, Fault
from tenants.llm.models import Purpose
from tenants.llm.requests import NUMBER, TEXT, Prompt, Request, handle_in, list_of, record, records_in
from tenants.llm.setup import Model
from wiki.writing import checking
from wiki.writing.lines import FORM, Line, Text, parse
from wiki.writing.quotes import Quote, without_blanks

SCHEMA = record(sections=list_of(record(n=NUMBER, text=TEXT)))
PROMPT = Prompt("curation.articles", "sections.v4.txt", Purpose.ARTICLE, SCHEMA, ending=FORM)
SHARE_OF_WORDS = 0.26  # of its claims' words, which a section may take
LEAST_WORDS = 30
SUMMARY_WORDS = 110
CHARACTERS_A_WORD = 6.3  # Words are not counted, since some scripts have no spaces.
BATCH_CHARACTERS = 6000  # of claims. Pages with less to write share a call, or the instructions would cost the most.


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

    @property
    def audiences(self) -> frozenset[Audience]:
        return frozenset(map(audience_of, self.section.entries))

    @property
    def offered(self) -> dict[int, Quote]:
        """By the number that cites it."""
        numbered = enumerate(zip(self.section.entries, self.quotes, strict=True), 1)
        return {n: quote for n, (entry, quote) in numbered if entry not in self.section.passed_over}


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
    """The due sections that now have checked text. One call writes those of a page that have the same readers."""
    pages = [[_assignment(plan, section) for section in plan.due if section.position != ASIDE] for plan in plans]
    written = []
    for batch, outcome in calling.work_through(model, list(_batches(pages)), lambda each: _request(each, model)):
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


def _batches(pages: Iterable[list[Assignment]]) -> Iterator[list[Assignment]]:
    """No writer is shown a claim that is hidden from the readers of what it writes."""
    filling: dict[frozenset[Audience], list[Assignment]] = defaultdict(list)
    for page in pages:
        for audiences in dict.fromkeys(each.audiences for each in page):
            part = [each for each in page if each.audiences == audiences]
            size = sum(len(quote.text) for each in (*filling[audiences], *part) for quote in each.offered.values())
            if filling[audiences] and size > BATCH_CHARACTERS:
                yield filling.pop(audiences)
            filling[audiences] += part
    yield from filling.values()


def _request(batch: Sequence[Assignment], model: Model) -> Request[Mapping[int, list[Line]]]:
    data: dict[str, Any] = guidance(model.endpoint, [quote.text for each in batch for quote in each.quotes])
    data["sections"] = [{"n": n, **_shown(each)} for n, each in enumerate(batch, 1)]
    max_tokens = 300 + sum(100 + 5 * each.words for each in batch)
    sources = _sources(*(each.plan for each in batch))
    return Request(PROMPT, data, lambda reply: _lines_in(reply, batch), max_tokens, quotes=sources)


def _shown(assignment: Assignment) -> dict[str, Any]:
    """Each place is named once, since a section's claims come from few."""
    claims: dict[str, dict[int, object]] = {}
    for number, quote in assignment.offered.items():
        shown = without_blanks({**quote.shown(), "from": "", "conditions": list(quote.conditions)})
        claims.setdefault(quote.place, {})[number] = shown if len(shown) > 1 else quote.text
    plan, heading = assignment.plan, assignment.section.heading
    about = {"page": plan.title, "heading": heading, "is_summary": plan.is_summary}
    return without_blanks({**about, "words": assignment.words, "claims": claims})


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


def _sources(*plans: Plan) -> tuple[str, ...]:
    """All of the pages', since a heading may have come from any of them."""
    return tuple(sorted({entry.evidence.source.name for plan in plans for entry in plan.entries}))
