"""Mark the candidates that stored undos took back, and keep the resolution that each waiting settlement proposes."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models

PROPOSED = {
    "Resolve (keep the published claim)": "keep",
    "Resolve (replace it)": "replace",
    "Resolve (both are true)": "both",
}


def mend(apps: Any, editor: Any = None) -> None:
    """`trail import` also calls it, on the one tenant of an older export."""
    candidates, evidence = apps.get_model("curation.Candidate").objects, apps.get_model("wiki.Evidence").objects
    undos = candidates.filter(kind="revert", applied_at__isnull=False).order_by("-applied_at", "-id")
    taken_back = set()
    for pk, payload in list(undos.values_list("pk", "payload")):
        for operation in (each for each in payload if each["action"] == "revert" and pk not in taken_back):
            undone = operation["candidate"]
            taken_back.add(undone)
            is_partial = "page" in operation and any(
                evidence.filter(**{did: undone}).count() > evidence.filter(**{undid: pk}).count()
                for did, undid in (("opened_by", "closed_by"), ("closed_by", "opened_by"))
            )
            column = "partly_undone_by" if is_partial else "undone_by"
            candidates.filter(pk=undone, **{column: None}).update(**{column: pk})
    settlements = candidates.filter(payload__0__action="resolve")
    for pk, summary, payload in list(settlements.values_list("pk", "summary", "payload")):
        if resolution := PROPOSED.get(summary.partition(":")[0]):
            candidates.filter(pk=pk).update(payload=[payload[0] | {"resolution": resolution}])


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0013_operations_and_actors"),
        ("wiki", "0015_logging_later"),
    ]

    operations = [
        migrations.AddField(
            model_name="candidate",
            name="overwrote",
            field=models.JSONField(
                db_default={}, default=dict, help_text="Settings of a source or a revision, before it and after it."
            ),
        ),
        migrations.AddField(
            model_name="candidate",
            name="partly_undone_by",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                help_text="The latest undo of it on one page only.",
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="curation.candidate",
            ),
        ),
        migrations.AddField(
            model_name="candidate",
            name="undone_by",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                help_text="The undo that took its verdict back.",
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="curation.candidate",
            ),
        ),
        migrations.AlterField(
            model_name="decision",
            name="verdict",
            field=models.CharField(
                choices=[
                    ("rejected", "Rejected"),
                    ("kept", "Kept"),
                    ("no topic", "No Topic"),
                    ("prevails", "Prevails"),
                    ("compatible", "Compatible"),
                    ("disputed", "Disputed"),
                    ("moved", "Moved"),
                    ("undone", "Undone"),
                ],
                max_length=10,
            ),
        ),
        *(
            migrations.RunSQL(
                f"ALTER TABLE curation_candidate ADD FOREIGN KEY (tenant_id, {column}) "
                "REFERENCES curation_candidate (tenant_id, id)"
            )
            for column in ("undone_by_id", "partly_undone_by_id")
        ),
        migrations.RunPython(mend),
    ]
