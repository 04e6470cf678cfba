import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("wiki", "0023_written_answers"),
    ]

    operations = [
        migrations.AddField(
            model_name="answer",
            name="sources",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(),
                help_text="Behind its claims, as far as its asker could read them.",
                null=True,
                size=None,
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="linked",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(), help_text="The pages that its text names.", null=True, size=None
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="sources",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(),
                help_text="Behind its text. A reader needs them all.",
                null=True,
                size=None,
            ),
        ),
        migrations.AddField(
            model_name="link",
            name="sources",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(), help_text="Each of them makes it.", null=True, size=None
            ),
        ),
    ]
