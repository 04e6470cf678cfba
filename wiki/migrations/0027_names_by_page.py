import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0009_access"),
        ("wiki", "0026_topics_by_audience"),
    ]

    operations = [
        migrations.AlterField(
            model_name="alias",
            name="page",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="aliases",
                to="wiki.page",
            ),
        ),
        migrations.AddIndex(
            model_name="alias",
            index=models.Index(fields=["tenant", "page"], name="alias_page"),
        ),
    ]
