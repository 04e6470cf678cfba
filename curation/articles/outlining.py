"""Have a model divide a page's claims into sections, or say which sections some new claims belong in."""

from collections.abc import Sequence
from typing import Any

import regex

from curation.articles.planning import Placement, Plan
from tenants.llm.faults import Cause, Fault
from tenants.llm.models import Purpose
from tenants.llm.requests import NUMBER, TEXT, Prompt, Request, handle_in, json_in, list_of, record, text_in
from wiki.pages.entries import PageEntry

NUMBERS = list_of(NUMBER)
SCHEMA = record(opening=NUMBERS, sections=list_of(record(heading=TEXT, claims=NUMBERS)), aside=NUMBERS)
PROMPT = Prompt("curation.articles", "outline.v2.txt", Purpose.ARTICLE, SCHEMA)
PLACING_PROMPT = Prompt("curation.articles", "placing.v1.txt", Purpose.ARTICLE, SCHEMA)
MAX_HEADING_LENGTH = 60
OTHER_POINTS = "Other points"
MOST_FORGOTTEN = 0.25  # A reply that places fewer of the claims is of no use.


def request_for(plan: Plan, sources: tuple[str, ...]) -> Request[list[Placement]]:
    by_source: dict[str, list[str]] = {}
    for number, entry in enumerate(plan.unplaced, 1):
        by_source.setdefault(entry.wording.title, []).append(f"{number}. {entry.wording.text}")
    data: dict[str, Any] = {"page": plan.title, "claims": by_source}
    if article := {section.heading: section.text for section in plan.loose_sections}:
        data["article"] = article
    prompt = PLACING_PROMPT if article else PROMPT
    max_tokens = 400 + 4 * len(plan.unplaced)
    return Request(prompt, data, lambda reply: placements_in(reply, plan.unplaced), max_tokens, quotes=sources)


def placements_in(reply: str, entries: Sequence[PageEntry]) -> list[Placement]:
    """Each claim goes to the first place that the reply gives it."""
    outline = json_in(reply)
    if not isinstance(outline, dict) or not isinstance(sections := outline.get("sections"), list):
        raise Fault(Cause.MALFORMED)
    waiting = dict(enumerate(entries))

    def taken(numbers: Any) -> list[PageEntry]:
        positions = [handle_in({"n": n}, "n", len(entries)) for n in numbers] if isinstance(numbers, list) else []
        return [waiting.pop(at) for at in dict.fromkeys(positions) if at is not None and at in waiting]

    placements = [Placement("", taken(outline.get("opening")))]
    for section in (each for each in sections if isinstance(each, dict)):
        placed = taken(section.get("claims"))
        placements.append(Placement(_heading(text_in(section, "heading"), placed), placed))
    aside = taken(outline.get("aside"))
    if len(waiting) > MOST_FORGOTTEN * len(entries):
        raise Fault(Cause.MALFORMED, "The model's outline left many of the claims out.")
    return [*placements, Placement(None, [*aside, *waiting.values()])]


def _heading(proposed: str, entries: Sequence[PageEntry]) -> str:
    """A heading cites nothing, so it may name a subject and no more."""
    stated = set(regex.findall(r"\d+", " ".join(entry.wording.text for entry in entries)))
    is_a_name = 0 < len(proposed) <= MAX_HEADING_LENGTH and not regex.search(r"[.!]$|://|@", proposed)
    return proposed if is_a_name and stated.issuperset(regex.findall(r"\d+", proposed)) else OTHER_POINTS
