"""Each folder that `trail sync` mirrors becomes a connection."""

from typing import Any

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import tenants.scope
from tenants.hiding import Hide
from tenants.isolation import Isolate


def mend(apps: Any, editor: Any = None) -> None:
    """`trail import` also calls it, on the one tenant of an older export. Until now, `key` holds the folder."""
    files = apps.get_model("curation.SyncedFile").objects.filter(connection=None)
    for tenant, folder in list(files.values_list("tenant", "key").distinct().order_by("tenant", "key")):
        connection = apps.get_model("curation.Connection").objects.create(
            tenant_id=tenant, kind="folder", url=folder, name=folder[-200:]
        )
        files.filter(tenant=tenant, key=folder).update(connection=connection, key="", version=models.F("sha256"))


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0023_hiding"),
        ("tenants", "0009_access"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RenameField(model_name="syncedfile", old_name="folder", new_name="key"),
        migrations.AddField(
            model_name="syncedfile",
            name="checked_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="syncedfile",
            name="groups",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(),
                blank=True,
                db_default=[],
                default=list,
                help_text="Those that its source had until then.",
                size=None,
            ),
        ),
        migrations.AddField(
            model_name="syncedfile",
            name="is_restricted",
            field=models.BooleanField(default=False, help_text="At its origin, so that only admins read its source."),
        ),
        migrations.AlterField(
            model_name="syncedfile",
            name="key",
            field=models.TextField(
                blank=True, default="", help_text="What its place knows it by. A folder's files have none."
            ),
        ),
        migrations.AddField(
            model_name="syncedfile",
            name="memo",
            field=models.JSONField(default=dict, help_text="What its place wants to know at the next fetch."),
        ),
        migrations.AddField(
            model_name="syncedfile",
            name="version",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.CreateModel(
            name="Connection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("git", "git"),
                            ("sharepoint", "SharePoint"),
                            ("google_drive", "Google Drive"),
                            ("confluence", "Confluence"),
                            ("sitemap", "a sitemap"),
                            ("folder", "a folder"),
                        ],
                        max_length=20,
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("url", models.TextField(help_text="For a folder, its path and its prefix.")),
                ("branch", models.CharField(blank=True, max_length=200)),
                ("library", models.CharField(blank=True, max_length=200)),
                ("path", models.CharField(blank=True, max_length=400)),
                ("history", models.BooleanField(default=False, help_text="Past commits become dated editions.")),
                (
                    "directory",
                    models.CharField(blank=True, help_text="Microsoft's id of the organisation.", max_length=200),
                ),
                ("account", models.CharField(blank=True, max_length=200)),
                ("secret", models.TextField(blank=True, help_text="Encrypted.")),
                (
                    "has_secret",
                    models.BooleanField(default=False, help_text="It stays true when an export leaves the secret out."),
                ),
                (
                    "into",
                    models.CharField(blank=True, help_text="The folder that its sources are put in.", max_length=200),
                ),
                (
                    "adopt",
                    models.BooleanField(
                        default=False, help_text="It takes over uploaded sources that have its files' names."
                    ),
                ),
                (
                    "groups",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        blank=True,
                        db_default=[],
                        default=list,
                        help_text="Those that its sources get. With none, they are open.",
                        size=None,
                    ),
                ),
                ("every_hours", models.PositiveIntegerField(default=1)),
                ("added_by", models.CharField(blank=True, max_length=300)),
                (
                    "cursor",
                    models.TextField(blank=True, help_text="Encrypted, since it holds the service's tokens and names."),
                ),
                ("next_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("checked_at", models.DateTimeField(blank=True, null=True)),
                (
                    "synced_at",
                    models.DateTimeField(blank=True, help_text="When a sync last ran to its end.", null=True),
                ),
                ("error", models.TextField(blank=True)),
                ("failing_since", models.DateTimeField(blank=True, null=True)),
                ("left_out", models.JSONField(default=list, help_text="Pairs of a name and a reason.")),
                (
                    "held_removals",
                    models.PositiveIntegerField(default=0, help_text="Files that are missing, and may not have gone."),
                ),
                ("allows_removals", models.BooleanField(default=False, help_text="An admin says that they have.")),
                (
                    "accept_next",
                    models.BooleanField(
                        default=False, help_text="An admin says that a site's pages are no error pages."
                    ),
                ),
                (
                    "adder",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        db_index=False,
                        default=tenants.scope.current_tenant_id,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="syncedfile",
            name="connection",
            field=models.ForeignKey(
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="files",
                to="curation.connection",
            ),
        ),
        Isolate("Connection"),
        migrations.RunSQL(
            "ALTER TABLE curation_syncedfile ADD FOREIGN KEY (tenant_id, connection_id) "
            "REFERENCES curation_connection (tenant_id, id)"
        ),
        Hide("curation_connection", "false"),
        # Web addresses will become connections, and keep their ids.
        migrations.RunSQL("SELECT setval('curation_connection_id_seq', nextval('curation_webaddress_id_seq'))"),
        migrations.RunPython(mend),
        migrations.RunSQL("SET CONSTRAINTS ALL IMMEDIATE"),
    ]
