"""Note the claims that overtake a filed count, sum or list, so that its page is stale from the same moment."""

from collections.abc import Iterable

from django.db.models import Q

from curation.models import Candidate, Kind, Status
from curation.operations import File
from wiki.answers import overtaking
from wiki.answers.computed.executor import UNREVIEWED
from wiki.models import Answer, Arrival, Filing, Wording
from wiki.store.change import Change


def result_of(answer: Answer) -> str:
    """What its page says. The page of any other answer only shows the claims that it cites."""
    if answer.mode != Answer.Mode.COMPUTED:
        return ""
    return f"{_lasting(answer.text)} Computed on {answer.valid_on}."


def _lasting(result: str) -> str:
    """What waited for review when it was computed will not wait for as long as the page stands."""
    return result.replace(f"\n{UNREVIEWED}", "")


def follow(change: Change) -> None:
    """Call this when an apply has written its evidence and derived its relations."""
    if not (answers := computed_answers()):
        return
    changed = Q(wording__in=Wording.objects.filter(claim__any=change.claims).values("pk"))
    concerned = overtaking.concerned(answers.values(), changed)
    for filing, answer in answers.items():
        if answer in concerned or filing.recorded_at == change.at:
            known = {claim for each in filing.arrivals.all() for claim in each.claims}
            if new := overtaking.arrivals(answer) - known:
                Arrival.objects.create(filing=filing, claims=sorted(new), recorded_at=change.at)


def computed_answers() -> dict[Filing, Answer]:
    """The answer behind each computed result that a page keeps now."""
    filings = list(Filing.objects.filter(closed_at=None).exclude(result="").order_by("id"))
    by_result = {(result_of(each), tuple(each.claims)): each for each in (_ever_filed() if filings else ())}
    return {each: answer for each in filings if (answer := by_result.get((_lasting(each.result), tuple(each.claims))))}


def _ever_filed() -> Iterable[Answer]:
    approved = Candidate.objects.filter(kind=Kind.ANSWER, status=Status.APPROVED)
    ids = [each.answer for candidate in approved for each in candidate.operations if isinstance(each, File)]
    return Answer.objects.filter(pk__any=ids).order_by("id")
