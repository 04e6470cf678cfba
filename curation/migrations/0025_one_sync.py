"""Web addresses are synced by the job and the schedule of connections."""

from typing import Any

from django.db import migrations, models


def join_the_syncs(apps: Any, editor: Any) -> None:
    fetches = apps.get_model("tenants.Job").objects.filter(name="curation.connectors.fetching.fetch")
    fetches.update(name="curation.connectors.syncing.sync")
    apps.get_model("django_q.Schedule").objects.filter(name="fetch").delete()


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0024_connections"),
        ("django_q", "0018_task_success_index"),
    ]

    operations = [
        migrations.AddField(
            model_name="connection",
            name="is_failure_told",
            field=models.BooleanField(default=False, help_text="Admins have had a notice of this failure."),
        ),
        migrations.AlterField(
            model_name="connection",
            name="error",
            field=models.TextField(blank=True, help_text="Why the latest sync fell short."),
        ),
        migrations.AlterField(
            model_name="webaddress",
            name="error",
            field=models.TextField(blank=True, help_text="Why the latest sync fell short."),
        ),
        migrations.AlterField(
            model_name="webaddress",
            name="last_good",
            field=models.JSONField(default=dict, help_text="An `error_pages.Outline` of the text last taken."),
        ),
        migrations.RunPython(join_the_syncs),
    ]
