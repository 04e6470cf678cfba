"""A count, sum or list is overtaken by a claim that arrives, as well as by one that leaves.

Only working it out again can tell whether an arrival counts. The word index says which answers are worth that.
"""

import json
from collections.abc import Iterable
from datetime import date
from itertools import chain

from django.db.models import F, Q, QuerySet

from tenants import days, jobs
from tenants.models import Job
from wiki.answers.computed.vocabulary import content_words, indexed_forms
from wiki.answers.written.queries import computation_behind
from wiki.clocks import Moment, claims_in_force
from wiki.history.lineage import overtaken_answers
from wiki.models import Answer, Evidence, Posting

FINDING_JOB = "wiki.answers.overtaking.find_answers_to_check"
CHECKING_JOB = "wiki.answers.overtaking.check_answer"
PRIORITY = -2  # After an import, and not after each of its files.
MOST_LATER_DAYS = 12  # An answer is worked out in advance for this many of the days on which something turns.


def arrivals(answer: Answer) -> set[int]:
    """The claims that give the answer another result, or will do so when they take effect."""
    if answer.valid_on != answer.asked_on:
        return _arrivals_on(answer.valid_on, answer)
    today = days.today()
    turns = Q(valid_from__gt=today) | Q(valid_to__gt=today, valid_to__lt=date.max)
    periods = _in_its_words(answer).filter(turns).values_list("valid_from", "valid_to").distinct()
    later = sorted({day for day in chain.from_iterable(periods) if today < day < date.max})[:MOST_LATER_DAYS]
    coming = set[int]().union(*(_arrivals_on(day, answer) for day in later))
    return _arrivals_on(today, answer) | coming - claims_in_force(coming, Moment.at())


def concerned(answers: Iterable[Answer], changed: Q) -> list[Answer]:
    """The answers whose questions share a word with the postings that `changed` selects."""
    if not (terms := {answer: _terms(answer) for answer in answers}):
        return []
    postings = Posting.objects.filter(changed, term__any=set[str]().union(*terms.values()))
    held = set(postings.values_list("term", flat=True).distinct())
    return [answer for answer, own in terms.items() if not held.isdisjoint(own)]


def queue_checking(*, since: int) -> None:
    """Have the answers on record checked against what this candidate and later ones have done."""
    if _on_record().exists() and not jobs.queued(FINDING_JOB).filter(target__lte=since).exists():
        jobs.enqueue(FINDING_JOB, since, lane="answers", priority=PRIORITY)


def find_answers_to_check(job: Job) -> None:
    with jobs.finishing(job):
        written = Evidence.objects.filter(Q(opened_by__gte=job.target) | Q(closed_by__gte=job.target))
        standing = _on_record().exclude(pk__in=overtaken_answers().values("pk"))
        distinct = standing.order_by("question", "query", "value", "claims", "id")
        answers = distinct.distinct("question", "query", "value", "claims").only("question", "query")
        due = {answer.pk for answer in concerned(answers, Q(wording__in=written.values("wording")))}
        due.difference_update(jobs.queued(CHECKING_JOB).values_list("target", flat=True))
        jobs.enqueue_all([Job(name=CHECKING_JOB, target=pk, lane="answers", priority=PRIORITY) for pk in sorted(due)])


def check_answer(job: Job) -> None:
    """What has overtaken it has also overtaken the same answer to the same question."""
    with jobs.finishing(job):
        answer = _on_record().filter(pk=job.target).first()  # An erasure may have cleared it meanwhile.
        if answer and (arrived := arrivals(answer)):
            same = _on_record().filter(question=answer.question, claims=answer.claims, value=answer.value)
            same.update(arrivals=sorted(arrived.union(answer.arrivals)))


def _arrivals_on(day: date, answer: Answer) -> set[int]:
    moment = Moment(None, day)
    found = computation_behind(answer, moment)
    if found and found.value is not None:
        return set(found.claims) - set(answer.claims) if found.value != answer.value else set()
    if answer.value is None or claims_in_force(answer.claims, moment) != set(answer.claims):
        return set()
    # It has no sure result any more, as when a row is disputed. So all that has come since in its words counts.
    known = Evidence.objects.filter(Moment(answer.created_at, answer.valid_on).holds).values("claim")
    return claims_in_force(set(_in_its_words(answer).exclude(claim__in=known).values_list("claim", flat=True)), moment)


def _on_record() -> QuerySet[Answer]:
    """The computed answers that were about their own day."""
    return Answer.objects.filter(mode=Answer.Mode.COMPUTED, as_of=None, valid_on=F("asked_on"), value__isnull=False)


def _in_its_words(answer: Answer) -> QuerySet[Evidence]:
    return Evidence.objects.filter(closed_at=None, wording__postings__term__any=_terms(answer))


def _terms(answer: Answer) -> set[str]:
    asked = f"{answer.question} {json.dumps(answer.query or '', ensure_ascii=False)}"
    return set[str]().union(*map(indexed_forms, content_words(asked)))
