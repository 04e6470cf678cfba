"""Bring an answer's record up to date with what a model made of the question."""

from collections.abc import Sequence
from dataclasses import replace

from tenants import jobs
from wiki.answers.computed.results import Computation
from wiki.answers.replies import NOT_SURE, NOTHING_CLOSE, WARNINGS, remark_on_dispute, whole_text
from wiki.answers.written.drafts import Draft
from wiki.answers.written.offering import Offer
from wiki.models import Answer
from wiki.pages.claims import ShownClaim
from wiki.writing.lines import Line, markdown

CONFLICT_JOB = "curation.llm.tasks.look_into_conflicts"
DISAGREEMENT = "The documents seem to disagree on this."
FIELDS = "mode value valid_on claims closest text lines conflicts written_by query note".split()


def as_computed(answer: Answer, computation: Computation) -> None:
    answer.mode = Answer.Mode.COMPUTED
    answer.text, answer.value, answer.query = computation.text, computation.value, computation.query
    answer.claims, answer.valid_on = list(computation.claims), computation.valid_on


def as_declined(answer: Answer, closest: Sequence[ShownClaim]) -> None:
    """The claims of a built-in answer that is overruled are still among the closest."""
    answer.closest = list(dict.fromkeys([*(claim.best.claim_id for claim in closest), *answer.claims, *answer.closest]))
    answer.mode, answer.text, answer.claims = Answer.Mode.NONE, NOT_SURE if answer.closest else NOTHING_CLOSE, []


def as_written(answer: Answer, lines: Sequence[Line], draft: Draft, offer: Offer) -> list[ShownClaim]:
    """Returns the claims that it cites, in the order of their marks."""
    lines = [*lines, *_other_sides(lines, draft, offer)]
    order = list(dict.fromkeys(at for line in lines for at in line.cites))
    cited = [offer.claims[at] for at in order]
    lines = [replace(line, cites=tuple(map(order.index, line.cites))) for line in lines]
    unknown = [pair for pair in draft.conflicts if pair not in _disputes(offer)]
    answer.conflicts = [[order.index(at) for at in pair] for pair in unknown]
    # Code says it too, since the model's line that says so may have given way to quotes.
    set_lines(answer, lines, cited, remark=DISAGREEMENT if unknown else remark_on_dispute(cited))
    if answer.conflicts:
        jobs.enqueue(CONFLICT_JOB, answer.pk, lane="conflicts in answers", priority=-1, calls_out=True)
    return cited


def set_lines(answer: Answer, lines: Sequence[Line], cited: Sequence[ShownClaim], remark: str = "") -> None:
    """The lines cite positions in `cited`."""

    def marks(line: Line) -> str:
        numbers = "".join(f"[{at + 1}]" for at in line.cites)
        return numbers + "".join(f" ({WARNINGS[flag]})" for flag in flags_of(line, cited))

    answer.mode = Answer.Mode.COMPILED
    answer.claims = [claim.best.claim_id for claim in cited]
    answer.lines = [line.to_json() for line in lines]
    answer.text = whole_text(answer, [markdown(lines, marks), *filter(None, [remark])], cited)


def flags_of(line: Line, cited: Sequence[ShownClaim]) -> list[str]:
    return sorted({flag for at in line.cites for claim in cited[at : at + 1] for flag in claim.flags})


def _other_sides(lines: Sequence[Line], draft: Draft, offer: Offer) -> list[Line]:
    """In their own words, the sides of a disagreement that the lines leave out."""
    cited = {at for line in lines for at in line.cites}
    sides = [*(at for pair in draft.conflicts for at in pair), *(b for a, b in _disputes(offer) if a in cited)]
    return [Line(offer.claims[at].text, (at,), is_quoted=True) for at in dict.fromkeys(sides) if at not in cited]


def _disputes(offer: Offer) -> list[tuple[int, int]]:
    positions = {claim.best.claim_id: at for at, claim in enumerate(offer.claims)}
    return [(positions[a], positions[b]) for a, b in offer.disputes if b in positions]
