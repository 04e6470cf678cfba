from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("curation", "0018_next_revision")]

    operations = [
        migrations.AddField(
            model_name="bulkdecision",
            name="substitution",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="If set, only the edits with this key are meant.",
                max_length=32,
            ),
        ),
    ]
