from typing import Any

from django.db import migrations, models


def blank_unchosen_locales(apps: Any, editor: Any) -> None:
    """Every tenant began with en-US. One that has never had another did not choose it."""
    tenants, history = (apps.get_model("tenants", name).objects for name in ("Tenant", "HistoricalTenant"))
    unchosen = tenants.filter(locale="en-US").exclude(id__in=history.exclude(locale="en-US").values("id"))
    ids = list(unchosen.values_list("id", flat=True))
    tenants.filter(id__in=ids).update(locale="")
    history.filter(id__in=ids).update(locale="")  # or the audit log would credit the blanking to the next editor


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0005_job_waits"),
    ]

    operations = [
        migrations.AddField(
            model_name="tenant",
            name="earliest_day",
            field=models.DateField(
                blank=True, editable=False, help_text="Today is never before it, whatever the zone.", null=True
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="founding_locale",
            field=models.CharField(blank=True, db_default="", help_text="Chosen at sign-up.", max_length=20),
        ),
        migrations.AddField(
            model_name="user",
            name="founding_time_zone",
            field=models.CharField(blank=True, db_default="", help_text="Chosen at sign-up.", max_length=60),
        ),
        migrations.AlterField(
            model_name="historicaltenant",
            name="locale",
            field=models.CharField(
                blank=True,
                default="",
                help_text="Settles what 03/04/2025 and 1.234 mean. Empty until chosen.",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="historicaltenant",
            name="time_zone",
            field=models.CharField(
                default="UTC", help_text="Decides which day it is, and how times are shown.", max_length=60
            ),
        ),
        migrations.AlterField(
            model_name="tenant",
            name="locale",
            field=models.CharField(
                blank=True,
                default="",
                help_text="Settles what 03/04/2025 and 1.234 mean. Empty until chosen.",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="tenant",
            name="time_zone",
            field=models.CharField(
                default="UTC", help_text="Decides which day it is, and how times are shown.", max_length=60
            ),
        ),
        migrations.RunPython(blank_unchosen_locales, migrations.RunPython.noop),
    ]
