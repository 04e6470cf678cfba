import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import tenants.scope
from tenants.isolation import Isolate


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0007_encrypt_second_factors"),
    ]

    operations = [
        migrations.CreateModel(
            name="RetiredSlug",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
            ],
        ),
        migrations.AddField(
            model_name="tenant",
            name="deletes_at",
            field=models.DateTimeField(blank=True, help_text="When a closed tenant is deleted for good.", null=True),
        ),
        migrations.AlterField(
            model_name="tenant",
            name="state",
            field=models.CharField(
                choices=[("open", "Open"), ("importing", "Importing"), ("closed", "Closed"), ("deleting", "Deleting")],
                default="open",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("actor", models.TextField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("account", "Account"),
                            ("address", "Address"),
                            ("api_key", "Api Key"),
                            ("erasure", "Erasure"),
                            ("export", "Export"),
                            ("finding", "Finding"),
                            ("lint", "Lint"),
                            ("model", "Model"),
                            ("operator", "Operator"),
                            ("source", "Source"),
                            ("tenant", "Tenant"),
                        ],
                        max_length=20,
                    ),
                ),
                ("action", models.CharField(max_length=40)),
                ("subject", models.TextField(blank=True)),
                (
                    "source",
                    models.BigIntegerField(blank=True, help_text="The id of the source that it is about.", null=True),
                ),
                ("details", models.TextField(blank=True)),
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
                "indexes": [models.Index(fields=["tenant", "kind", "at", "id"], name="audit_entry_time")],
            },
        ),
        Isolate("AuditEntry"),
    ]
