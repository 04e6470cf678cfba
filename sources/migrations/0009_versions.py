import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0008_triggers"),
    ]

    operations = [
        migrations.AddField(
            model_name="revision",
            name="original",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                help_text="The upload that it reads again.",
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="sources.revision",
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="version",
            field=models.PositiveSmallIntegerField(
                db_default=0, default=0, help_text="Of the Trail that last read it."
            ),
        ),
        migrations.RunSQL(
            "ALTER TABLE sources_revision ADD FOREIGN KEY (tenant_id, original_id) REFERENCES sources_revision (tenant_id, id)"
        ),
    ]
