import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0021_summaries"),
    ]

    operations = [
        migrations.AddField(
            model_name="bulkdecision",
            name="groups",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(),
                blank=True,
                help_text="The editor's, unless they may read everything.",
                null=True,
                size=None,
            ),
        ),
        migrations.AddField(
            model_name="finding",
            name="sources",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(),
                help_text="Further ones that its summary tells of.",
                null=True,
                size=None,
            ),
        ),
        migrations.AlterField(
            model_name="finding",
            name="kind",
            field=models.CharField(
                choices=[
                    ("old_value", "Old Value"),
                    ("ignored_amendment", "Ignored Amendment"),
                    ("unchanged_date", "Unchanged Date"),
                    ("across_groups", "Across Groups"),
                    ("integrity", "Integrity"),
                    ("contradiction", "Contradiction"),
                    ("stale", "Stale"),
                    ("review_due", "Review Due"),
                    ("gap", "Gap"),
                    ("duplicate", "Duplicate"),
                    ("next_revision", "Next Revision"),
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
    ]
