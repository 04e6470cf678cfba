"""Mend what was stored while en-US was every tenant's default, and front matter's `date` was an effective date."""

import re
from typing import Any

from django.db import migrations
from django.db.models import F, Max, Q

from sources.language.dates import parse_date

GUESS = re.compile(r"The (dates|numbers) in column “(.*)” can be read in two ways\. They were read as the locale (\S+)")
EFFECTIVE_KEYS = {"effectiveon", "effectivedate", "effective", "effectivefrom", "validfrom"}
GUARD = "ALTER TABLE wiki_evidence {} TRIGGER one_door"


def mend(apps: Any, editor: Any = None) -> None:
    """`trail import` also calls it, on the one tenant of an older export. No revision's days change."""
    revisions = apps.get_model("sources", "Revision").objects
    _record_guesses(revisions)
    _undate_notes(revisions, apps)
    undated = revisions.filter(number__gt=1, effective_on=None, effective_origin="")
    for tenant, day in undated.values_list("tenant").annotate(Max("undated_from")):
        apps.get_model("tenants", "Tenant").objects.filter(pk=tenant).update(earliest_day=day)


def _record_guesses(revisions: Any) -> None:
    for pk, notes in revisions.filter(notes__icontains="can be read in two ways").values_list("pk", "notes"):
        if guesses := [match.groups() for note in notes if (match := GUESS.search(note))]:
            locale = "default" if guesses[0][2] == "en-US" else guesses[0][2]
            revisions.filter(pk=pk).update(doubts=[[kind, column, []] for kind, column, _ in guesses], locale=locale)


def _undate_notes(revisions: Any, apps: Any) -> None:
    # A revision that a model compiled again has its file's date, in the name of the upload.
    own = Q(effective_origin="front matter") | Q(effective_origin="upload", given_date=None)
    dated = revisions.filter(own, effective_on=F("stated_on")).exclude(front_matter=[])
    notes: dict[int, list[int]] = {}
    for pk, tenant, day, pairs in dated.values_list("pk", "tenant", "effective_on", "front_matter"):
        keys = {re.sub(r"[\W_]", "", key) for key, value in pairs if parse_date(value) == day}
        if "date" in keys and keys.isdisjoint(EFFECTIVE_KEYS):
            notes.setdefault(tenant, []).append(pk)
    for tenant, ids in notes.items():
        evidence = apps.get_model("wiki", "Evidence").objects.filter(revision__in=ids, closed_at=None)
        evidence.filter(stated_on=F("revision__effective_on")).update(stated_on=None)
        undated = {"undated_from": F("effective_on"), "effective_on": None, "effective_origin": "front matter"}
        revisions.filter(pk__in=ids).update(**undated)
        job = {"name": "curation.review.redating.reopen_conflicts", "target": 0, "lane": "dates"}
        apps.get_model("tenants", "Job").objects.create(tenant_id=tenant, **job)


class Migration(migrations.Migration):
    dependencies = [("curation", "0009_logging"), ("sources", "0007_days"), ("wiki", "0011_days")]

    operations = [
        migrations.RunSQL(GUARD.format("DISABLE")),
        migrations.RunPython(mend),
        migrations.RunSQL(["SET CONSTRAINTS ALL IMMEDIATE", GUARD.format("ENABLE")]),
    ]
