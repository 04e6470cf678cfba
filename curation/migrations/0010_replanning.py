import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models

import tenants.scope
from tenants.isolation import Isolate


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0009_logging"),
        ("sources", "0006_reading"),
        ("tenants", "0006_chosen_locale"),
    ]

    operations = [
        migrations.AddField(
            model_name="watch",
            name="subject",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(),
                default=list,
                help_text="A claim that lacks one of these is no rival.",
                size=None,
            ),
        ),
        migrations.CreateModel(
            name="Replan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "source",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="sources.source",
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
        ),
        Isolate("Replan"),
    ]
