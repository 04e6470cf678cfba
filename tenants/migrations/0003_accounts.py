import django.db.models.deletion
import django.utils.timezone
import simple_history.models
from django.conf import settings
from django.db import migrations, models

import tenants.scope
from tenants.isolation import Isolate

KEYS_TENANTS = [
    "UPDATE tenants_apikey SET tenant_id = (SELECT tenant_id FROM tenants_membership WHERE id = membership_id)",
    "UPDATE tenants_historicalapikey AS key SET tenant_id = "
    "(SELECT max(tenant_id) FROM tenants_historicalmembership WHERE id = key.membership_id)",
    "SET CONSTRAINTS ALL IMMEDIATE",
]
# What Django's database cache expects.
CACHE = [
    "CREATE TABLE tenants_cache (cache_key varchar(255) PRIMARY KEY, value text NOT NULL, expires timestamptz NOT NULL)",
    "CREATE INDEX tenants_cache_expires ON tenants_cache (expires)",
]


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0002_locale"),
    ]

    operations = [
        migrations.CreateModel(
            name="HistoricalInvitation",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("email", models.EmailField(max_length=254)),
                (
                    "role",
                    models.CharField(
                        choices=[("reader", "Reader"), ("editor", "Editor"), ("admin", "Admin"), ("owner", "Owner")],
                        max_length=10,
                    ),
                ),
                ("invited_by", models.EmailField(max_length=254)),
                ("expires_at", models.DateTimeField()),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                ("history_change_reason", models.CharField(max_length=100, null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
            ],
            options={
                "verbose_name": "historical invitation",
                "verbose_name_plural": "historical invitations",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="HistoricalTenant",
            fields=[
                ("id", models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name="ID")),
                ("slug", models.SlugField()),
                ("name", models.CharField(max_length=200)),
                (
                    "locale",
                    models.CharField(
                        default="en-US", help_text="Settles what 03/04/2025 and 1.234 mean.", max_length=10
                    ),
                ),
                (
                    "time_zone",
                    models.CharField(default="UTC", help_text="Lint runs in its small hours.", max_length=60),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "quotas",
                    models.JSONField(blank=True, default=dict, help_text="Limits by name. What is absent has none."),
                ),
                ("history_id", models.AutoField(primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                ("history_change_reason", models.CharField(max_length=100, null=True)),
                (
                    "history_type",
                    models.CharField(choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1),
                ),
            ],
            options={
                "verbose_name": "historical tenant",
                "verbose_name_plural": "historical tenants",
                "ordering": ("-history_date", "-history_id"),
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("email", models.EmailField(max_length=254)),
                (
                    "role",
                    models.CharField(
                        choices=[("reader", "Reader"), ("editor", "Editor"), ("admin", "Admin"), ("owner", "Owner")],
                        max_length=10,
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("invited_by", models.EmailField(max_length=254)),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="RequestCount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("minute", models.DateTimeField()),
                ("count", models.PositiveIntegerField()),
            ],
        ),
        migrations.RemoveIndex(
            model_name="job",
            name="job_queue",
        ),
        migrations.AddField(
            model_name="apikey",
            name="expires_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="apikey",
            name="last_used_at",
            field=models.DateTimeField(blank=True, help_text="To the minute.", null=True),
        ),
        migrations.AddField(
            model_name="apikey",
            name="name",
            field=models.CharField(blank=True, help_text="What it is for.", max_length=100),
        ),
        migrations.AddField(
            model_name="apikey",
            name="revoked_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="apikey",
            name="tenant",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="keys", to="tenants.tenant"
            ),
        ),
        migrations.AddField(
            model_name="historicalapikey",
            name="expires_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="historicalapikey",
            name="name",
            field=models.CharField(blank=True, help_text="What it is for.", max_length=100),
        ),
        migrations.AddField(
            model_name="historicalapikey",
            name="revoked_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="historicalapikey",
            name="tenant",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="tenants.tenant",
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="started_at",
            field=models.DateTimeField(blank=True, help_text="Of the latest attempt.", null=True),
        ),
        migrations.AddField(
            model_name="tenant",
            name="quotas",
            field=models.JSONField(blank=True, default=dict, help_text="Limits by name. What is absent has none."),
        ),
        migrations.AddField(
            model_name="tenant",
            name="state",
            field=models.CharField(
                choices=[("open", "Open"), ("importing", "Importing"), ("deleting", "Deleting")],
                default="open",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="founding",
            field=models.CharField(
                blank=True,
                help_text="The organisation named at sign-up, made once the address is verified.",
                max_length=200,
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("status", "queued")), fields=["tenant", "-priority", "id"], name="job_queue"
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["tenant", "started_at"], name="job_turn"),
        ),
        migrations.AddField(
            model_name="historicalinvitation",
            name="history_user",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="historicalinvitation",
            name="tenant",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                default=tenants.scope.current_tenant_id,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="tenants.tenant",
            ),
        ),
        migrations.AddField(
            model_name="historicaltenant",
            name="history_user",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="tenant",
            field=models.ForeignKey(
                db_index=False,
                default=tenants.scope.current_tenant_id,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="tenants.tenant",
            ),
        ),
        migrations.AddField(
            model_name="requestcount",
            name="tenant",
            field=models.ForeignKey(
                db_index=False,
                default=tenants.scope.current_tenant_id,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="tenants.tenant",
            ),
        ),
        migrations.AddConstraint(
            model_name="invitation",
            constraint=models.UniqueConstraint(fields=("tenant", "email"), name="one_invitation"),
        ),
        migrations.AddConstraint(
            model_name="requestcount",
            constraint=models.UniqueConstraint(fields=("tenant",), name="one_request_count"),
        ),
        migrations.RunSQL([*KEYS_TENANTS]),
        migrations.AlterField(
            model_name="apikey",
            name="tenant",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="keys", to="tenants.tenant"
            ),
        ),
        migrations.RunSQL([*CACHE]),
        Isolate("Invitation", "HistoricalInvitation", "RequestCount"),
    ]
