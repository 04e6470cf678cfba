from collections import defaultdict
from typing import Any

import django.db.models.deletion
from django.db import migrations, models

import tenants.scope
from tenants.isolation import Isolate


def mend(apps: Any, editor: Any = None) -> None:
    """A sentence is no longer split. If editors removed every claim that a model made of one, it must stay out."""
    apps.get_model("assisted", "Reading").objects.all().delete()
    decisions = apps.get_model("curation", "Decision")._base_manager
    split = apps.get_model("wiki", "Evidence").objects.filter(wording__layout__has_key="sentence")
    parts = defaultdict(set)
    for source, sentence, part in split.values_list("source", "wording__layout__sentence", "wording__fingerprint"):
        parts[source, str(sentence)].add(part)
    for (source, sentence), keys in parts.items():
        refusals = decisions.filter(source=source, verdict="rejected", key__in=keys, lapsed_by=None).order_by("id")
        if {each.key for each in refusals} == keys:
            whole = refusals.last()
            whole.pk, whole.key = None, sentence
            whole.save()


class Migration(migrations.Migration):
    dependencies = [
        ("assisted", "0002_guards"),
        ("curation", "0016_older_corrections"),
        ("sources", "0012_drafts_and_versions"),
        ("tenants", "0008_audit_and_closing"),
    ]

    operations = [
        migrations.CreateModel(
            name="AnnotatedRevision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("model", models.CharField(blank=True, max_length=200)),
                (
                    "reader",
                    models.CharField(
                        blank=True, help_text="Set if this reader has seen every statement.", max_length=32
                    ),
                ),
                ("stored_outcomes", models.JSONField(default=dict, help_text="By fingerprint.")),
                ("due", models.CharField(blank=True, choices=[("rest", "Rest"), ("all", "All")], max_length=4)),
                (
                    "revision",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="annotated",
                        to="sources.revision",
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
        ),
        migrations.DeleteModel(
            name="Annotation",
        ),
        migrations.AddIndex(
            model_name="annotatedrevision",
            index=models.Index(
                condition=models.Q(("due", ""), _negated=True), fields=["tenant"], name="annotated_revision_due"
            ),
        ),
        Isolate("AnnotatedRevision"),
        migrations.RunPython(mend),
    ]
