import django.db.models.deletion
from django.db import migrations, models

import tenants.scope
from tenants.isolation import Isolate


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0004_scale"),
        ("wiki", "0009_lookups"),
    ]

    operations = [
        migrations.CreateModel(
            name="Unlogged",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("candidate", models.BigIntegerField(db_index=True)),
                ("actor", models.CharField(max_length=300)),
                ("changed_at", models.DateTimeField()),
                (
                    "page",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="wiki.page",
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        db_index=False,
                        default=tenants.scope.current_tenant_id,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("tenant", "page", "candidate"), name="unlogged_once")],
            },
        ),
        Isolate("Unlogged"),
    ]
