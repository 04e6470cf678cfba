import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0006_reading"),
        ("tenants", "0004_scale"),
        ("wiki", "0006_scale"),
    ]

    operations = [
        migrations.AlterField(
            model_name="evidence",
            name="revision",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="sources.revision",
            ),
        ),
        migrations.AddIndex(
            model_name="evidence",
            index=models.Index(fields=["revision", "start"], name="evidence_place"),
        ),
        migrations.AddIndex(
            model_name="wording",
            index=models.Index(condition=models.Q(("shape", "row")), fields=["tenant", "id"], name="wording_row"),
        ),
    ]
