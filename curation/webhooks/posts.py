"""What a channel is told, in plain lines. Call these as one who reads only open sources.

Anyone may be in a channel, so it gets no text that awaits review, and nobody's question.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from curation.models import Candidate, Kind, Status
from curation.notices import changes
from curation.notices.changes import Change
from curation.reports.failing import connections_concerning
from curation.webhooks.spans import spans_of
from sources.language.english.numbers import counted
from sources.models import Revision
from sources.models import Status as RevisionStatus
from tenants.viewers import current_viewer, reading_everything
from tenants.webhooks.models import TEST, Delivery, EventType
from wiki.models import Answer, Event, Page

MOST_EXAMINED = 30  # pages or answers
CHANGES_OF_A_PAGE = 4


class Post(NamedTuple):
    title: str
    lines: list[str]
    route: str  # of the screen that has the rest


def post_of(delivery: Delivery) -> Post | None:
    if delivery.type == TEST:
        return Post("A test from Trail", ["This channel is connected."], "index")
    return POSTS[delivery.type](delivery.subjects)


def _pages_changed(events: Sequence[int]) -> Post | None:
    """An event may be hidden for one restricted claim on its page, so what changed is worked out from the claims."""
    spans = spans_of(events)
    logged_openly = set(Event.objects.filter(pk__any=events).values_list("page", flat=True))
    pages = Page.objects.in_bulk(spans)
    visible = [pk for pk in spans if pk in pages]
    found = [(pages[pk], changes.of_page(pages[pk], *spans[pk])) for pk in visible[:MOST_EXAMINED]]
    lines: list[str] = []
    told: set[Change] = set()
    for page, changed in found:
        # A claim shows on its topics' pages too. It is told under the page that is its home, if that is among these.
        own = [each for each in changed.gravest if each.home == page.pk or each.home not in visible[:MOST_EXAMINED]]
        if fresh := [each for each in own if each not in told]:
            told.update(fresh)
            rest = len(fresh[CHANGES_OF_A_PAGE:]) + changed.untold
            lines += [f"{page.title}:", *_lines(fresh[:CHANGES_OF_A_PAGE])]
            lines += [f"And {counted(rest, 'more change')}."] if rest else []
    count = sum(bool(changed) for _, changed in found) + len(logged_openly.intersection(visible[MOST_EXAMINED:]))
    return Post(f"{counted(count, 'page')} changed", lines, "log") if count else None


def _candidates_waiting(ids: Sequence[int]) -> Post | None:
    waiting = Candidate.objects.filter(pk__any=ids, status=Status.PENDING).order_by("id")
    if not (counts := Counter(waiting.values_list("changeset__source__name", flat=True))):
        return None
    lines = [f"{name or 'Edits'}: {counted(count, 'candidate')}" for name, count in counts.items()]
    return Post(f"{counted(counts.total(), 'candidate')} to review", lines, "review")


def _candidates_decided(ids: Sequence[int]) -> Post | None:
    decided = Candidate.objects.filter(pk__any=ids).exclude(status=Status.OBSOLETE).exclude(kind=Kind.REAFFIRM)
    if not (counts := Counter(decided.order_by("id").values_list("changeset__source__name", "status", "decided_by"))):
        return None
    lines = [f"{name or 'Edits'}: {count:,} {status} by {by}" for (name, status, by), count in counts.items()]
    return Post(f"{counted(counts.total(), 'candidate')} decided", lines, "decided")


def _sources_failed(ids: Sequence[int]) -> Post | None:
    """The cause is left out, since it may quote the file."""
    failed = Revision.objects.filter(pk__any=ids, status=RevisionStatus.FAILED).order_by("id")
    names = list(dict.fromkeys(failed.values_list("source__name", flat=True)))
    return Post(f"{counted(len(names), 'source')} could not be read", names, "sources") if names else None


def _connections_failed(ids: Sequence[int]) -> Post | None:
    failing = connections_concerning(current_viewer()).filter(pk__any=ids).exclude(error="").order_by("id")
    with reading_everything():
        lines = [f"The sources from {each.get_kind_display()} may be out of date." for each in failing]
    return Post(f"{counted(len(lines), 'connection')} did not sync in full", lines, "connections") if lines else None


def _answers_overtaken(ids: Sequence[int]) -> Post | None:
    answers = list(Answer.objects.filter(pk__any=ids).order_by("id"))
    if not (overtaken := [changed for changed in changes.of_answers(answers).values() if changed]):
        return None
    distinct = dict.fromkeys(change for changed in overtaken for change in changed.gravest)
    return Post(f"{counted(len(overtaken), 'answer')} overtaken", _lines(distinct), "overtaken")


def _lines(told: Collection[Change]) -> list[str]:
    return [line for words in changes.in_words(told) for line in words.lines]


POSTS: dict[str, Callable[[Sequence[int]], Post | None]] = {
    EventType.PAGE_CHANGED: _pages_changed,
    EventType.CANDIDATE_WAITING: _candidates_waiting,
    EventType.CANDIDATE_DECIDED: _candidates_decided,
    EventType.SOURCE_FAILED: _sources_failed,
    EventType.CONNECTION_FAILED: _connections_failed,
    EventType.ANSWER_OVERTAKEN: _answers_overtaken,
}
