"""The summary with which a model opens a revision's briefing. It explains and orders, and the full list follows it."""

from collections.abc import Sequence

from django.conf import settings

from curation.annotations.progress import queue_summaries
from curation.models import Summary
from curation.reports.briefings import briefing_of
from sources.models import Source
from tenants.jobs import finishing
from tenants.llm import calling, pausing
from tenants.llm.faults import Fault
from tenants.llm.models import Purpose
from tenants.llm.requests import Prompt, Request
from tenants.llm.setup import Model, compile_model
from tenants.models import Job, Tenant
from tenants.scope import tenant_scope
from wiki.history.briefings import Alteration, Briefing
from wiki.writing import checking
from wiki.writing.lines import FORM, Line, Text, parse
from wiki.writing.quotes import Quote, listed

PROMPT = Prompt("curation.reports", "briefing.v1.txt", Purpose.BRIEF, ending=FORM)
MIN_CHANGES = 3  # a shorter list is its own summary
MAX_CHARACTERS = 16_000
MAX_REPLY_TOKENS = 700


def write_summaries(job: Job) -> None:
    """One round of those that are due. What a pause puts off is queued again when it ends."""
    with tenant_scope(job.tenant_id):
        model = None if pausing.reason() else compile_model()
        due = Summary.objects.filter(is_due=True).select_related("revision__source").order_by("id")
        taken = list(due[: settings.MODEL_CONCURRENCY]) if model else []
        briefings = [briefing_of(summary.revision) for summary in taken]
    try:
        written = _write(model, briefings, [summary.revision.source for summary in taken]) if model and taken else {}
    except Fault:
        taken = []
    with finishing(job):
        Tenant.objects.select_for_update(no_key=True).get(pk=job.tenant_id)  # waits for an erasure that is under way
        for at, summary in enumerate(taken):
            changes = [alteration.key for alteration in briefings[at].alterations]
            # If the changes are others by now, it stays due.
            if changes == [alteration.key for alteration in briefing_of(summary.revision).alterations]:
                lines = [line.to_json() for line in written.get(at, ())]
                Summary.objects.filter(pk=summary.pk).update(lines=lines, changes=changes, is_due=False)
        if taken:
            queue_summaries()


def _write(model: Model, briefings: Sequence[Briefing], sources: Sequence[Source]) -> dict[int, list[Line]]:
    """By the position of the briefing. Mere quotes would only repeat its list, so they are not kept."""
    quotes = {
        at: _quotes(briefing, sources[at].name)
        for at, briefing in enumerate(briefings)
        if len(briefing.alterations) >= MIN_CHANGES
    }
    if not quotes or not checking.may_write(model):
        return {}
    replies = calling.usable_replies(model, [_request(each) for each in quotes.values()])
    texts = {at: text for at, text in zip(quotes, replies, strict=True) if text}
    checked = checking.check(model, list(texts.values()))
    return {at: each.lines for at, each in zip(texts, checked, strict=True) if each.is_written}


def _quotes(briefing: Briefing, source: str) -> list[Quote]:
    """The gravest changes, as far as they fit."""
    quotes, room = [], MAX_CHARACTERS
    for alteration in briefing.alterations:
        quotes.append(Quote(_stated(alteration), alteration.section, source=source))
        if (room := room - len(quotes[-1].text)) <= 0:
            break
    return quotes


def _stated(change: Alteration) -> str:
    if change.old and change.new:
        return f"This revision changes “{change.old}” to “{change.new}”"
    return f"This revision adds “{change.new}”" if change.new else f"This revision removes “{change.old}”"


def _request(quotes: list[Quote]) -> Request[Text]:
    def read(reply: str) -> Text:
        return Text(parse(reply, len(quotes)), quotes, heading="What this revision changes")

    source = quotes[0].source
    return Request(PROMPT, {"claims": listed(quotes)}, read, MAX_REPLY_TOKENS, quotes=(source,), source=source)
