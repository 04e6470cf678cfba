from django.db import migrations, models

import tenants.days

# Changing a column's type fills it without firing a trigger.
UTC_DAYS = """
ALTER TABLE sources_revision ALTER undated_from TYPE date USING (uploaded_at AT TIME ZONE 'UTC')::date
"""


class Migration(migrations.Migration):
    dependencies = [("sources", "0006_reading"), ("tenants", "0006_chosen_locale")]

    operations = [
        migrations.AddField(
            model_name="revision",
            name="undated_from",
            field=models.DateField(
                default=tenants.days.today, help_text="The day that stands in for an effective date."
            ),
        ),
        migrations.RunSQL(UTC_DAYS),
        migrations.AddField(
            model_name="revision",
            name="doubts",
            field=models.JSONField(default=list, help_text="What the file alone leaves open: kind, column and cells."),
        ),
        migrations.AddField(
            model_name="revision",
            name="locale",
            field=models.CharField(blank=True, default="default", help_text="That it was read with.", max_length=10),
        ),
        migrations.AddField(
            model_name="revision",
            name="ingested_from",
            field=models.TextField(
                blank=True, db_default="", default="", help_text="The file that `trail ingest` read."
            ),
        ),
        migrations.AlterField(
            model_name="revision",
            name="stated_on",
            field=models.DateField(blank=True, help_text="The date that the file gives itself.", null=True),
        ),
        migrations.AlterField(
            model_name="revision",
            name="effective_origin",
            field=models.CharField(
                blank=True,
                choices=[
                    ("upload", "Upload"),
                    ("front matter", "Front Matter"),
                    ("text", "Text"),
                    ("editor", "Editor"),
                    ("date made", "Made"),
                    ("unresolved", "Unresolved"),
                ],
                max_length=12,
            ),
        ),
    ]
