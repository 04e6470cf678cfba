"""Log what has taken effect or lapsed, in the name of whoever approved it.

A scheduled task sees to it soon after midnight. Every apply does so first as well, so a late worker changes nothing.
"""

from datetime import datetime

from django.db.models import Max

from curation.models import Candidate
from curation.planning.desk import Desk, last_logged_at
from tenants import days
from wiki.answers import overtaking
from wiki.clocks import logged_day
from wiki.history import turns
from wiki.history.turns import Approver


def note_days_passed(desk: Desk) -> None:
    today, logged = days.today(desk.at), logged_day()
    if logged == today:
        return
    last_shown = {} if logged else turns.days_last_shown()
    eve = logged or min([today, *last_shown.values()])
    for turn in turns.unlogged_turns(eve, desk.at, last_change=_last_change()):
        effects = turns.effects_of(turn)
        for effect in effects.values():
            effect.pages -= {page for page, day in last_shown.items() if day >= turn.day}
        deciders = Candidate.objects.filter(pk__any=effects).values_list("pk", "decided_by", "reviewed")
        turns.note(turn, effects, {pk: Approver(name, reviewed) for pk, name, reviewed in deciders})
        if effects:
            overtaking.queue_checking(since=min(effects))


def _last_change() -> datetime | None:
    applied = Candidate.objects.aggregate(last=Max("applied_at"))["last"]
    return max(filter(None, [applied, last_logged_at()]), default=None)
