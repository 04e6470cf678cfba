from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0010_uploader"),
    ]

    operations = [
        migrations.AddField(
            model_name="revision",
            name="holds",
            field=models.JSONField(
                db_default=[], default=list, help_text="Those of its notes that hold it for review."
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="with_hidden",
            field=models.BooleanField(db_default=False, default=False, help_text="What its author hid is read too."),
        ),
    ]
