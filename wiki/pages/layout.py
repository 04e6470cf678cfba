"""Lay a page's claims out as a tree. No query is made here."""

from typing import NamedTuple

from wiki.pages.canvas import Canvas, remark
from wiki.pages.entries import PageEntry
from wiki.pages.gathered_layout import GatheredLayout
from wiki.pages.listing import Target
from wiki.pages.own_layout import add_own_claims
from wiki.pages.tree import (
    Emphasis,
    PageTree,
    Prose,
    bullets,
    in_sections,
)

STALE_ANSWER = "This answer is stale: what it rested on has changed. Ask again."


class FiledAnswer(NamedTuple):
    claims: set[int]
    result: str
    is_stale: bool


def lay_out_page(
    page: Target,
    entries: list[PageEntry],
    family: list[Target],
    answer: FiledAnswer | None,
) -> tuple[PageTree, list[Target]]:
    """Return the page, and the pages that it links to. `family` holds the other parts of a long source."""
    own, cited, gathered = [], [], []
    for entry in entries:
        if entry.home == page:
            own.append(entry)
        elif answer and entry.evidence.claim_id in answer.claims:
            cited.append(entry)
        else:
            gathered.append(entry)

    canvas = Canvas(page, own)
    canvas.add_heading(1, page.title)
    if answer:
        _add_answer(canvas, answer, cited)
    add_own_claims(canvas, own)
    if family:
        canvas.add_heading(2, "Other parts")
        canvas.blocks.append(bullets([Prose((canvas.link(part),))] for part in family))
    if own and gathered:
        canvas.add_heading(2, "Mentioned elsewhere")
        GatheredLayout(canvas).add_outlined(gathered, level=3)
    elif gathered:
        GatheredLayout(canvas).add_outlined(gathered, level=2)
    return PageTree(in_sections(canvas.blocks)), list(canvas.linked)


def _add_answer(canvas: Canvas, answer: FiledAnswer, entries: list[PageEntry]) -> None:
    if answer.is_stale:
        canvas.blocks.append(remark(Emphasis(STALE_ANSWER)))
    elif answer.result:
        canvas.blocks.append(remark(answer.result))
    if entries:
        canvas.blocks += GatheredLayout(canvas).as_list(entries)
