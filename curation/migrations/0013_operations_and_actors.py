"""Give stored operations their own fields, actors their accounts, and queued jobs the names that they now have."""

from typing import Any

from django.db import migrations
from django.db.models import Q

# Each column that names an actor, with the key to that actor's account.
ACTORS = (
    ("sources.Revision", "uploaded_by", "uploader"),
    ("curation.Changeset", "proposed_by", "proposer"),
    ("curation.Candidate", "decided_by", "decider"),
    ("curation.BulkDecision", "by", "decider"),
)
JOBS = {
    "curation.assisted.tasks.catch_up": "curation.llm.tasks.catch_up",
    "curation.assisted.tasks.recompile_revision": "curation.llm.tasks.recompile_revision",
    "curation.bulk.continue_deciding": "curation.review.bulk.continue_deciding",
    "curation.bulk.reconsider": "curation.review.bulk.reconsider",
    "curation.mirrors.fetching.fetch": "curation.connectors.fetching.fetch",
    "trail.leaving.deleting.finish": "trail.transfer.deleting.finish",
}
RESHAPED = ("erase", "lead", "repeat", "restore", "configure")


def mend(apps: Any, editor: Any = None) -> None:
    """`trail import` also calls it, on the one tenant of an older export."""
    candidates = apps.get_model("curation.Candidate").objects
    for pk, payload in candidates.filter(payload__0__action__in=RESHAPED).values_list("pk", "payload").iterator():
        candidates.filter(pk=pk).update(payload=[_reshaped(operation) for operation in payload])
    for label, column, key in ACTORS:
        rows = apps.get_model(label).objects
        for name in rows.values_list(column, flat=True).distinct():
            if user := apps.get_model("tenants.User").objects.filter(email=name.partition(" (")[0]).first():
                rows.filter(**{column: name}).update(**{key: user})
    by_trail = Q(proposed_by__in=["Trail", "Trail's lint"]) | Q(proposed_by__startswith="model ")
    apps.get_model("curation.Changeset").objects.filter(by_trail).update(by_trail=True)


def _reshaped(operation: dict[str, Any]) -> dict[str, Any]:
    match operation:
        case {"action": "erase", "keys": checksums}:
            return {"action": "erase", "checksums": checksums}
        case {"action": "lead", "page": page, "keys": [draft]}:
            return {"action": "lead", "page": page, "draft": draft}
        case {"action": "repeat", "keys": [wording, original]}:
            return {"action": "repeat", "wording": wording, "original": original}
        case {"action": "restore", "page": page, "day": at}:
            return {"action": "restore", "page": page, "at": at}
        case {"action": "configure", "amends": 0, **rest}:
            return {"action": "configure", "amends_none": True, **rest}
    return operation


def rename_jobs(apps: Any, editor: Any) -> None:
    for old, new in JOBS.items():
        apps.get_model("tenants.Job").objects.filter(name=old).update(name=new)


class Migration(migrations.Migration):
    dependencies = [("curation", "0012_accounts"), ("sources", "0010_uploader")]

    operations = [migrations.RunPython(mend), migrations.RunPython(rename_jobs)]
