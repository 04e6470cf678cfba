import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import tenants.scope
from tenants.isolation import Isolate


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0008_audit_and_closing"),
        ("wiki", "0019_days_and_arrivals"),
    ]

    operations = [
        migrations.AddField(
            model_name="answer",
            name="closest",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(),
                db_default=[],
                default=list,
                help_text="The first claims that were shown beside it.",
                size=None,
            ),
        ),
        migrations.AddField(
            model_name="answer",
            name="follow_up",
            field=models.TextField(
                blank=True, db_default="", help_text="The question as it was put, if it follows one."
            ),
        ),
        migrations.AddField(
            model_name="answer",
            name="follows",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="wiki.answer",
            ),
        ),
        migrations.AddField(
            model_name="hold",
            name="keys",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.IntegerField(),
                blank=True,
                help_text="Of the terms and tables that wait. Null for any.",
                null=True,
                size=None,
            ),
        ),
        migrations.AlterField(
            model_name="answer",
            name="question",
            field=models.TextField(help_text="It stands alone: a follow-up has been completed from the one before."),
        ),
        migrations.CreateModel(
            name="Feedback",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("verdict", models.CharField(choices=[("helped", "Helped"), ("wrong", "Wrong")], max_length=10)),
                ("comment", models.TextField(blank=True)),
                ("given_at", models.DateTimeField()),
                ("is_settled", models.BooleanField(default=False, help_text="An editor has dealt with it.")),
                (
                    "answer",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="feedback",
                        to="wiki.answer",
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
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="TeamCheck",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("question", models.TextField()),
                ("kept_by", models.CharField(max_length=300)),
                ("kept_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "claim",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="wiki.claim",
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
                "abstract": False,
            },
        ),
        Isolate("Feedback", "TeamCheck"),
        migrations.RunSQL(
            "ALTER TABLE wiki_answer ADD FOREIGN KEY (tenant_id, follows_id) REFERENCES wiki_answer (tenant_id, id)"
        ),
    ]
