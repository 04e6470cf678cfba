"""Find the procedures that an article draws on, so that some of their steps never pass for all."""

from collections.abc import Sequence
from typing import NamedTuple

from wiki.pages.context import governs
from wiki.pages.entries import PageEntry
from wiki.pages.listing import Target


class Procedure(NamedTuple):
    home: Target
    steps: tuple[
        PageEntry, ...
    ]  # Those that the page has, in order and with their parts. Only its home is sure of all.
    has_steps_left_out: bool


def procedures_behind(cited: Sequence[PageEntry], entries: Sequence[PageEntry]) -> list[Procedure]:
    claims = {entry.evidence.claim_id for entry in cited}
    procedures = []
    for section in dict.fromkeys(map(_section_of, cited)):
        near = sorted((entry for entry in entries if _section_of(entry) == section), key=lambda entry: entry.position)
        numbered = [entry for entry in near if entry.evidence.ordinal is not None]
        steps = [
            entry
            for entry in near
            if entry in numbered or any(governs(step.evidence, entry.evidence) for step in numbered)
        ]
        is_cited = [step.evidence.claim_id in claims for step in steps]
        if any(is_cited):
            procedures.append(Procedure(steps[0].home, tuple(steps), has_steps_left_out=not all(is_cited)))
    return procedures


def _section_of(entry: PageEntry) -> tuple[int, tuple[str, ...]]:
    return entry.evidence.place.source_id, entry.place.section
