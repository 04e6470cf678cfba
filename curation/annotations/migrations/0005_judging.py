import django.db.models.deletion
from django.db import migrations, models

import tenants.scope
from tenants.isolation import Isolate


class Migration(migrations.Migration):
    dependencies = [
        ("assisted", "0004_articles"),
        ("sources", "0012_drafts_and_versions"),
        ("tenants", "0008_audit_and_closing"),
    ]

    operations = [
        migrations.CreateModel(
            name="JudgedPair",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fingerprint", models.CharField(max_length=32)),
                ("other", models.CharField(max_length=32)),
                (
                    "verdict",
                    models.CharField(
                        choices=[("conflict", "Conflict"), ("doubt", "Doubt"), ("same", "Same")], max_length=8
                    ),
                ),
                (
                    "is_raised",
                    models.BooleanField(
                        default=False, help_text="Both have been published, and it was put to editors."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="JudgedStatement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fingerprint", models.CharField(max_length=32)),
                ("is_believed", models.BooleanField(help_text="Its reply was of use, and right about the controls.")),
            ],
        ),
        migrations.RemoveField(
            model_name="compared",
            name="tenant",
        ),
        migrations.RemoveField(
            model_name="compared",
            name="wording",
        ),
        migrations.RemoveField(
            model_name="judgement",
            name="claim",
        ),
        migrations.RemoveField(
            model_name="judgement",
            name="other",
        ),
        migrations.RemoveField(
            model_name="judgement",
            name="tenant",
        ),
        migrations.AddField(
            model_name="annotatedrevision",
            name="is_judged",
            field=models.BooleanField(db_default=False, default=False, help_text="Or there is no need that it be."),
        ),
        migrations.AddIndex(
            model_name="annotatedrevision",
            index=models.Index(
                condition=models.Q(("is_judged", False)), fields=["tenant"], name="annotated_revision_unjudged"
            ),
        ),
        migrations.AddField(
            model_name="judgedpair",
            name="other_source",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="sources.source",
            ),
        ),
        migrations.AddField(
            model_name="judgedpair",
            name="source",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="sources.source",
            ),
        ),
        migrations.AddField(
            model_name="judgedpair",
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
            model_name="judgedstatement",
            name="revision",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="sources.revision",
            ),
        ),
        migrations.AddField(
            model_name="judgedstatement",
            name="tenant",
            field=models.ForeignKey(
                db_index=False,
                default=tenants.scope.current_tenant_id,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="tenants.tenant",
            ),
        ),
        migrations.DeleteModel(
            name="Compared",
        ),
        migrations.DeleteModel(
            name="Judgement",
        ),
        migrations.AddIndex(
            model_name="judgedpair",
            index=models.Index(fields=["tenant", "other"], name="judged_pair_other"),
        ),
        migrations.AddConstraint(
            model_name="judgedpair",
            constraint=models.UniqueConstraint(fields=("tenant", "fingerprint", "other"), name="one_verdict_a_pair"),
        ),
        migrations.AddIndex(
            model_name="judgedstatement",
            index=models.Index(fields=["tenant", "fingerprint"], name="judged_statement"),
        ),
        Isolate("JudgedPair", "JudgedStatement"),
    ]
