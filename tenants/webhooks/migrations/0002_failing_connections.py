import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("webhooks", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="webhook",
            name="events",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.CharField(
                    choices=[
                        ("page.changed", "A page changed"),
                        ("candidate.waiting", "A candidate waits for review"),
                        ("candidate.decided", "A candidate was decided"),
                        ("source.failed", "A source failed"),
                        ("connection.failed", "A connection began to fail"),
                        ("answer.overtaken", "An answer was overtaken"),
                    ],
                    max_length=30,
                ),
                size=None,
            ),
        ),
    ]
