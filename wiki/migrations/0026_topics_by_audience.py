import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("wiki", "0025_askers")]

    operations = [
        migrations.AddField(
            model_name="alias",
            name="groups",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(),
                help_text="For whom it names a topic: everyone, if empty. If null, only for those who read the page's claims.",
                null=True,
                size=None,
            ),
        ),
    ]
