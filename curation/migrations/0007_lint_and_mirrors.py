import django.db.models.deletion
import django.db.models.functions.comparison
from django.db import migrations, models

import tenants.scope
from tenants.isolation import Isolate

# What `Isolate` would have added, had the table had these columns then.
KEY = "ALTER TABLE curation_finding ADD FOREIGN KEY (tenant_id, {}_id) REFERENCES {} (tenant_id, id)"
TARGETS = {
    "source": "sources_source",
    "page": "wiki_page",
    "other_page": "wiki_page",
    "answer": "wiki_answer",
    "candidate": "curation_candidate",
}


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0006_name_pages_by_slug"),
        ("sources", "0004_parts"),
        ("tenants", "0003_accounts"),
        ("wiki", "0004_indexes"),
    ]

    operations = [
        migrations.CreateModel(
            name="SyncedFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("folder", models.TextField()),
                ("sha256", models.CharField(max_length=64)),
                (
                    "is_gone",
                    models.BooleanField(
                        default=False, help_text="Its retraction has been proposed, which happens once."
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="WebAddress",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.CharField(max_length=2000)),
                ("name", models.CharField(blank=True, help_text="Asked for its source. May be empty.", max_length=400)),
                ("every_hours", models.PositiveIntegerField()),
                ("compile", models.BooleanField(default=True)),
                ("added_by", models.CharField(max_length=300)),
                ("checked_at", models.DateTimeField(blank=True, null=True)),
                ("error", models.TextField(blank=True, help_text="Why the latest fetch gave nothing.")),
                ("failing_since", models.DateTimeField(blank=True, null=True)),
                (
                    "in_doubt",
                    models.BooleanField(default=False, help_text="It was served, but looked like an error page."),
                ),
                (
                    "accept_next",
                    models.BooleanField(default=False, help_text="An editor says that it is no error page."),
                ),
                (
                    "last_good",
                    models.JSONField(default=dict, help_text="A `mirrors.error_pages.Outline` of the text last taken."),
                ),
                (
                    "validators",
                    models.JSONField(default=dict, help_text="The headers that ask whether it has changed since."),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.RemoveConstraint(
            model_name="finding",
            name="raised_once",
        ),
        migrations.AddField(
            model_name="finding",
            name="answer",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="wiki.answer",
            ),
        ),
        migrations.AddField(
            model_name="finding",
            name="candidate",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                help_text="Its fix.",
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="curation.candidate",
            ),
        ),
        migrations.AddField(
            model_name="finding",
            name="other_page",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="wiki.page",
            ),
        ),
        migrations.AddField(
            model_name="finding",
            name="page",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="wiki.page",
            ),
        ),
        migrations.AddField(
            model_name="finding",
            name="source",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="sources.source",
            ),
        ),
        migrations.AlterField(
            model_name="finding",
            name="key",
            field=models.CharField(help_text="Tells it from others of its kind about the same source.", max_length=64),
        ),
        migrations.AlterField(
            model_name="finding",
            name="kind",
            field=models.CharField(
                choices=[
                    ("old_value", "Old Value"),
                    ("ignored_amendment", "Ignored Amendment"),
                    ("unchanged_date", "Unchanged Date"),
                    ("integrity", "Integrity"),
                    ("contradiction", "Contradiction"),
                    ("stale", "Stale"),
                    ("review_due", "Review Due"),
                    ("gap", "Gap"),
                    ("duplicate", "Duplicate"),
                    ("broken_link", "Broken Link"),
                    ("missing_source", "Missing Source"),
                    ("missing_topic", "Missing Topic"),
                    ("promotion", "Promotion"),
                    ("coverage", "Coverage"),
                    ("orphan", "Orphan"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddConstraint(
            model_name="finding",
            constraint=models.UniqueConstraint(
                models.F("tenant"),
                models.F("kind"),
                models.F("key"),
                django.db.models.functions.comparison.Coalesce("source", models.Value(0)),
                name="raised_once",
            ),
        ),
        migrations.AddField(
            model_name="syncedfile",
            name="source",
            field=models.OneToOneField(
                db_constraint=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="synced_file",
                to="sources.source",
            ),
        ),
        migrations.AddField(
            model_name="syncedfile",
            name="tenant",
            field=models.ForeignKey(
                db_index=False,
                default=tenants.scope.current_tenant_id,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="tenants.tenant",
            ),
        ),
        migrations.AddField(
            model_name="webaddress",
            name="source",
            field=models.OneToOneField(
                blank=True,
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="web_address",
                to="sources.source",
            ),
        ),
        migrations.AddField(
            model_name="webaddress",
            name="tenant",
            field=models.ForeignKey(
                db_index=False,
                default=tenants.scope.current_tenant_id,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="tenants.tenant",
            ),
        ),
        Isolate("WebAddress", "SyncedFile"),
        migrations.RunSQL([KEY.format(*pair) for pair in TARGETS.items()]),
    ]
