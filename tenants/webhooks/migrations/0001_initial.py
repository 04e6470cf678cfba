import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import tenants.scope
from tenants.hiding import Hide
from tenants.isolation import Isolate


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("curation", "0023_hiding"),  # It makes the functions that `Hide` calls.
        ("tenants", "0009_access"),
    ]

    operations = [
        migrations.CreateModel(
            name="Webhook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("program", "A program"), ("slack", "A Slack channel"), ("teams", "A Teams channel")],
                        default="program",
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(blank=True, help_text="What it is for.", max_length=100)),
                (
                    "host",
                    models.TextField(help_text="All that is shown of its address, the rest of which may be a secret."),
                ),
                ("encrypted_url", models.TextField()),
                ("encrypted_secret", models.TextField()),
                (
                    "events",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(
                            choices=[
                                ("page.changed", "A page changed"),
                                ("candidate.waiting", "A candidate waits for review"),
                                ("candidate.decided", "A candidate was decided"),
                                ("source.failed", "A source failed"),
                                ("answer.overtaken", "An answer was overtaken"),
                            ],
                            max_length=30,
                        ),
                        size=None,
                    ),
                ),
                (
                    "includes_restricted",
                    models.BooleanField(default=False, help_text="It is told of restricted sources too."),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("active", "Active"), ("gone", "Gone"), ("removed", "Removed")],
                        default="active",
                        max_length=10,
                    ),
                ),
                ("silences", models.PositiveIntegerField(default=0, help_text="Attempts in a row that had no answer.")),
                (
                    "paused_until",
                    models.DateTimeField(blank=True, help_text="It gave no answer, or asked for a pause.", null=True),
                ),
                ("added_by", models.CharField(max_length=300)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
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
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("message_id", models.UUIDField(default=uuid.uuid4, help_text="The `webhook-id` of every attempt.")),
                ("type", models.CharField(max_length=30)),
                (
                    "subjects",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        help_text="One id for a program, and any number for a channel.",
                        size=None,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("delivered", "Delivered"),
                            ("failed", "Failed"),
                            ("withheld", "Withheld"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "due_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When it is tried next, while it waits."
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("attempted_at", models.DateTimeField(blank=True, null=True)),
                ("outcome", models.TextField(blank=True, help_text="Of the latest attempt.")),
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
                (
                    "webhook",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="deliveries",
                        to="webhooks.webhook",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("status", "waiting")), fields=["webhook", "due_at"], name="delivery_due"
                    )
                ],
            },
        ),
        Isolate("Webhook", "Delivery"),
        Hide("webhooks_webhook", "false"),
        Hide("webhooks_delivery", "false"),
    ]
