"""Each web address becomes a connection with one file."""

from datetime import datetime, timedelta
from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from django.utils import timezone

from tenants.hiding import Hide

KEPT = "tenant_id url source_id every_hours compile added_by checked_at error failing_since in_doubt accept_next"
PAST_BOTH = """
SELECT setval('curation_connection_id_seq',
    greatest(nextval('curation_connection_id_seq'), nextval('curation_webaddress_id_seq')))
"""


def connect(apps: Any, address: dict[str, Any]) -> Any:
    """`trail import` also calls it, with each row of an older export."""
    connections, users = apps.get_model("curation.Connection").objects, apps.get_model("tenants.User").objects
    checked_at = datetime.fromisoformat(str(address["checked_at"])) if address["checked_at"] else None
    wait = timedelta(hours=1 if address["error"] else address["every_hours"])
    adder = users.filter(email=address["added_by"].partition(" (")[0]).values_list("pk", flat=True).first()
    connection = connections.create(
        id=None if connections.filter(pk=address["id"]).exists() else address["id"],
        kind="address",
        path=address["name"],
        adopt=True,
        adder_id=address["adder_id"] or adder,
        next_at=checked_at + wait if checked_at else timezone.now(),
        **{column: address[column] for column in KEPT.split()},
    )
    if address["source_id"]:  # A folder that also fed the source gives it up.
        memo = {"outline": address["last_good"], "validators": address["validators"]}
        apps.get_model("curation.SyncedFile").objects.update_or_create(
            tenant_id=address["tenant_id"],
            source_id=address["source_id"],
            defaults={"connection": connection, "key": "page", "memo": memo, "version": "", "sha256": ""},
        )
    return connection


def connect_all(apps: Any, editor: Any) -> None:
    fetches = apps.get_model("tenants.Job").objects.filter(lane="fetch")
    fetches.update(on_failure="curation.connectors.syncing.give_up")
    for address in apps.get_model("curation.WebAddress").objects.order_by("id").values():
        if (pk := connect(apps, address).pk) != address["id"]:
            fetches.filter(target=address["id"]).update(target=pk)


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0027_topics_by_audience"),
        ("sources", "0015_deleted_files"),
    ]

    operations = [
        migrations.AddField(
            model_name="connection",
            name="compile",
            field=models.BooleanField(default=True, help_text="False if a web address is for search only."),
        ),
        migrations.AddField(
            model_name="connection",
            name="in_doubt",
            field=models.BooleanField(default=False, help_text="A page was served, but looked like an error page."),
        ),
        migrations.AddField(
            model_name="connection",
            name="source",
            field=models.OneToOneField(
                blank=True,
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="sources.source",
            ),
        ),
        migrations.AlterField(
            model_name="connection",
            name="accept_next",
            field=models.BooleanField(default=False, help_text="Someone says that it is none."),
        ),
        migrations.AlterField(
            model_name="connection",
            name="kind",
            field=models.CharField(
                choices=[
                    ("git", "git"),
                    ("sharepoint", "SharePoint"),
                    ("google_drive", "Google Drive"),
                    ("confluence", "Confluence"),
                    ("sitemap", "a sitemap"),
                    ("folder", "a folder"),
                    ("address", "a web address"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="connection",
            name="path",
            field=models.CharField(blank=True, help_text="For a web address, the name asked for.", max_length=400),
        ),
        migrations.RunSQL(
            "ALTER TABLE curation_connection ADD FOREIGN KEY (tenant_id, source_id) "
            "REFERENCES sources_source (tenant_id, id)"
        ),
        Hide(
            "curation_connection",
            "kind = 'address' AND trail_sees_sources(ARRAY[source_id]) "
            "AND NOT trail_is_in_a_hidden_folder(tenant_id, path)",
        ),
        migrations.RunSQL(PAST_BOTH),
        migrations.RunPython(connect_all),
        migrations.RunSQL("SET CONSTRAINTS ALL IMMEDIATE"),
        migrations.DeleteModel(name="WebAddress"),
    ]
