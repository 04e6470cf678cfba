from collections.abc import Sequence
from typing import Any, NamedTuple

from django import template

from curation.llm import reports
from tenants.llm.setup import compile_model
from wiki.history.briefings import WRITTEN, Briefing
from wiki.models import Answer
from wiki.views.citing import CitedClaim
from wiki.writing.lines import Line, blocks, is_written

THOUSAND_WORDS = 1000 * reports.CHARACTERS_PER_WORD

register = template.Library()


@register.inclusion_tag("llm/notice.html", takes_context=True)
def model_notice(context: template.RequestContext) -> dict[str, Any]:
    """For whoever is about to upload: what it will cost, or why the model will not read it yet."""
    model = compile_model()
    rate = reports.estimate(THOUSAND_WORDS, model) if model else None
    return {"request": context.request, "model": model, "rate": rate, "characters": THOUSAND_WORDS}


class ShownLine(NamedTuple):
    line: Line
    marks: list[int]
    flags: list[str]


@register.inclusion_tag("llm/answer.html")
def written_answer(answer: Answer, used: Sequence[CitedClaim]) -> dict[str, Any]:
    lines = [Line.from_json(line) for line in answer.lines]
    flags = {each.claim.best.claim_id: each.claim.flags for each in used}
    laid_out = _laid_out(lines, [flags.get(claim, ()) for claim in answer.claims])
    return {"blocks": laid_out, "answer": answer, "is_written": is_written(lines)}


@register.inclusion_tag("llm/summary.html")
def written_summary(briefing: Briefing) -> dict[str, Any]:
    return {"blocks": _laid_out(briefing.summary, [()] * len(briefing.alterations)), "label": WRITTEN}


def _laid_out(lines: Sequence[Line], flags: Sequence[Sequence[str]]) -> list[list[ShownLine]]:
    """`flags` has those of each thing that may be cited."""

    def shown(line: Line) -> ShownLine:
        flagged = {flag for at in line.cites for flag in flags[at]}
        return ShownLine(line, [at + 1 for at in line.cites], sorted(flagged))

    return [[shown(line) for line in block] for block in blocks(lines)]
