from datetime import date

from django.db import migrations, models

import tenants.days

# Changing a column's type fills it without firing a trigger.
UTC_DAYS = [
    "ALTER TABLE wiki_event ALTER valid_on TYPE date USING (created_at AT TIME ZONE 'UTC')::date",
    "ALTER TABLE wiki_answer ALTER asked_on TYPE date USING (created_at AT TIME ZONE 'UTC')::date",
]


class Migration(migrations.Migration):
    dependencies = [("wiki", "0010_unlogged")]

    operations = [
        migrations.AddField(
            model_name="event",
            name="valid_on",
            field=models.DateField(
                default=date.min, help_text="The tenant's day when it was written, for which it shows the page."
            ),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="answer",
            name="asked_on",
            field=models.DateField(default=tenants.days.today, help_text="The tenant's day then."),
        ),
        *map(migrations.RunSQL, UTC_DAYS),
    ]
