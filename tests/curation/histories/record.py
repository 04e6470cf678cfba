"""What must hold of the record: the log names the right approver, and the report explains what came and went."""

from datetime import timedelta

from django.db.models import Q

from curation.models import Candidate
from wiki.clocks import Moment, in_force, logged_day
from wiki.history.chain import ERASURES
from wiki.models import Event, Evidence, Relation
from wiki.pages.parsing import parse_page
from wiki.pages.showing import show

INSTANT = timedelta(microseconds=1)


def check_approvers(team, after):
    """Of the events after a sequence number. That the last of them hold the present pages is checked apart."""
    with team.scope():
        for event in Event.objects.filter(sequence__gt=after).exclude(page__slug=ERASURES).order_by("sequence"):
            candidate = Candidate.objects.get(pk=event.candidate)
            assert (event.actor, candidate.status) == (candidate.decided_by, "approved")
            assert event.by_date == (candidate.applied_at < (event.since or event.created_at))
            _check_it_holds_no_earlier_change(event)
            if event.by_date:
                _check_its_approver_brought_it(event)


def _check_it_holds_no_earlier_change(event):
    began, previous = event.since or event.created_at, event.previous
    if not (previous and previous.created_at == began):
        before = Moment(began - INSTANT, logged_day(began - INSTANT) or event.valid_on)
        assert show(event.page, before).markdown == (previous.markdown if previous else "")


def _check_its_approver_brought_it(event):
    """Each claim that came or went on that day, or a rival of it, has evidence that the approver wrote."""
    before, after = (set(parse_page(each.markdown if each else "").anchors) for each in (event.previous, event))
    theirs = Candidate.objects.filter(decided_by=event.actor).values("pk")
    written = Evidence.objects.filter(Q(opened_by__in=theirs) | Q(closed_by__in=theirs))
    for anchor in before ^ after:
        rivals = Relation.objects.filter(other__anchor=anchor).values("claim")
        assert written.filter(Q(claim__anchor=anchor) | Q(claim__in=rivals)).exists(), (event.sequence, anchor)


def check_the_report_explains(team):
    """Each claim that a decision put in or out of force is on that side of it, under each source that states it."""
    sides = {}
    for source in team.all("sources/"):
        for entry in team.all("report/", source=source["id"]):
            for change in entry["changes"]:
                for fate in filter(change.get, ("old", "new")):
                    sides.setdefault((source["id"], fate, change[fate]["anchor"]), set()).add(entry["candidate"]["id"])
    with team.scope():
        applied = Candidate.objects.exclude(applied_at=None)
        for at in applied.order_by("applied_at").values_list("applied_at", flat=True).distinct():
            then, day = set(applied.filter(applied_at=at).values_list("pk", flat=True)), logged_day(at)
            before, after = (_standing(Moment(time, day)) for time in (at - INSTANT, at))
            for fate, ours, theirs in (("old", before, after), ("new", after, before)):
                for source, anchor in ours:
                    if anchor not in {other for _, other in theirs}:
                        assert then & sides.get((source, fate, anchor), set()), (then, source, fate, anchor)


def _standing(moment):
    return set(in_force(moment).values_list("source", "claim__anchor"))
