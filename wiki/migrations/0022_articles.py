"""A lead becomes the opening section of its page's article."""

from importlib import import_module
from typing import Any

import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models
from pgtrigger.migrations import RemoveTrigger

from sources.digests import digest

door = import_module("wiki.migrations.0013_triggers").door


def mend(apps: Any, editor: Any = None) -> None:
    """`trail import` also calls it, on the one tenant of an older export."""
    drafts, wordings = apps.get_model("wiki.Draft").objects, apps.get_model("wiki.Wording").objects
    for draft in drafts.filter(lines__0__has_key="anchors").iterator():
        rows = wordings.filter(tenant=draft.tenant_id, digest__in=draft.wordings).order_by("digest")
        cited = list(rows.values_list("claim__anchor", "digest", "text", "layout"))
        places = {row[0]: at for at, row in enumerate(cited)}
        drafts.filter(pk=draft.pk).update(
            lines=[{"text": each["text"], "cites": [places[a] for a in each["anchors"]]} for each in draft.lines],
            claims=[[anchor, digest(text, layout.get("context", []))] for anchor, _, text, layout in cited],
            wordings=[row[1] for row in cited],
            model="a model",
        )


class Migration(migrations.Migration):
    dependencies = [("wiki", "0021_annotations")]

    operations = [
        RemoveTrigger("lead", "one_door"),
        RemoveTrigger("draft", "one_door"),
        migrations.RenameModel("Lead", "ArticleSection"),
        migrations.AlterField(
            "articlesection",
            "page",
            models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="article_sections",
                to="wiki.page",
            ),
        ),
        migrations.AddField("articlesection", "position", models.SmallIntegerField(db_default=0, default=0)),
        migrations.AddField(
            "articlesection",
            "is_pinned",
            models.BooleanField(db_default=False, default=False, help_text="Only an editor may replace it."),
        ),
        migrations.RenameField("draft", "sentences", "lines"),
        migrations.AlterField("draft", "lines", models.JSONField(help_text="Each cites positions in `claims`.")),
        migrations.AlterField(
            "draft", "key", models.CharField(help_text="By which a candidate names it.", max_length=32)
        ),
        migrations.AlterField(
            "draft",
            "wordings",
            django.contrib.postgres.fields.ArrayField(
                models.CharField(max_length=32), help_text="The digest of the wording of each of `claims`."
            ),
        ),
        migrations.AddField("draft", "heading", models.TextField(db_default="", default="")),
        migrations.AddField(
            "draft",
            "claims",
            models.JSONField(
                db_default=[],
                default=list,
                help_text="All that it was written from: an anchor and a digest of the words.",
            ),
        ),
        migrations.AddField(
            "draft",
            "model",
            models.CharField(db_default="", default="", help_text="Empty if an editor wrote it.", max_length=200),
        ),
        migrations.RunPython(mend),
        migrations.RunSQL("SET CONSTRAINTS ALL IMMEDIATE"),
        door("ArticleSection"),
        door("Draft", operation="UPDATE"),
    ]
