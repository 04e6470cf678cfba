import datetime

import django.contrib.postgres.fields
import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models

import tenants.scope
import tenants.triggers
from tenants.isolation import Isolate


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0011_holds"),
        ("tenants", "0008_audit_and_closing"),
        ("wiki", "0018_clauses"),
    ]

    operations = [
        migrations.CreateModel(
            name="Arrival",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("claims", django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None)),
                ("recorded_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="LoggedDay",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("began_at", models.DateTimeField()),
            ],
        ),
        pgtrigger.migrations.RemoveTrigger(
            model_name="unlogged",
            name="one_door",
        ),
        migrations.AddField(
            model_name="answer",
            name="arrivals",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(),
                db_default=[],
                default=list,
                help_text="Claims that have come since, and alter what it computed.",
                size=None,
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="by_date",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="Its candidate was applied earlier, and took effect or lapsed now.",
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="past_day",
            field=models.DateField(
                blank=True,
                help_text="If the page reads as before: the last of the earlier days that were changed.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="since",
            field=models.DateTimeField(blank=True, help_text="If it covers several moments, the first.", null=True),
        ),
        migrations.AddField(
            model_name="unlogged",
            name="claims",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(),
                db_default=[],
                default=list,
                help_text="What its candidate brings or takes on that day, if others' approvals change the page then too.",
                size=None,
            ),
        ),
        migrations.AddField(
            model_name="unlogged",
            name="eve",
            field=models.DateField(blank=True, help_text="The day before, if only the day has changed.", null=True),
        ),
        migrations.AddField(
            model_name="unlogged",
            name="past_day",
            field=models.DateField(blank=True, help_text="The last day before then that was changed too.", null=True),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("since", None), _negated=True),
                fields=["tenant", "created_at"],
                name="event_deferred",
            ),
        ),
        migrations.AddIndex(
            model_name="evidence",
            index=models.Index(
                condition=models.Q(("valid_from__gt", datetime.date(1, 1, 1))),
                fields=["tenant", "valid_from"],
                name="evidence_start",
            ),
        ),
        migrations.AddIndex(
            model_name="evidence",
            index=models.Index(
                condition=models.Q(("valid_to__lt", datetime.date(9999, 12, 31))),
                fields=["tenant", "valid_to"],
                name="evidence_end",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="unlogged",
            trigger=pgtrigger.compiler.Trigger(
                name="only_for_an_approval",
                sql=tenants.triggers.GuardSql(
                    func="IF (SELECT kind FROM curation_candidate WHERE id = nullif(current_setting('trail.candidate', true), '')::bigint AND status = 'approved' AND applied_at IS NULL) IS NOT NULL THEN RETURN coalesce(NEW, OLD); END IF; IF NEW.eve IS NOT NULL AND EXISTS (SELECT FROM curation_candidate WHERE (id, status, decided_by) = (NEW.candidate, 'approved', NEW.actor)) THEN RETURN coalesce(NEW, OLD); END IF; IF (TG_OP IN ('INSERT', 'UPDATE') AND (SELECT state FROM tenants_tenant WHERE id = nullif(current_setting('trail.tenant', true), '')::bigint) = 'importing') THEN RETURN coalesce(NEW, OLD); END IF; RAISE EXCEPTION 'Only an approved candidate writes the wiki: % on % is refused', TG_OP, TG_TABLE_NAME USING ERRCODE = 'restrict_violation';",
                    hash="6f1e3d548d6ab79187e2e5323875ab9de456f090",
                    operation="INSERT",
                    pgid="pgtrigger_only_for_an_approval_0e301",
                    table="wiki_unlogged",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="unlogged",
            trigger=pgtrigger.compiler.Trigger(
                name="one_door",
                sql=tenants.triggers.GuardSql(
                    func="IF (SELECT kind FROM curation_candidate WHERE id = nullif(current_setting('trail.candidate', true), '')::bigint AND status = 'approved' AND applied_at IS NULL) IS NOT NULL THEN RETURN coalesce(NEW, OLD); END IF; IF (TG_OP IN ('INSERT', 'UPDATE') AND (SELECT state FROM tenants_tenant WHERE id = nullif(current_setting('trail.tenant', true), '')::bigint) = 'importing') THEN RETURN coalesce(NEW, OLD); END IF; IF (TG_OP = 'DELETE' AND (SELECT state FROM tenants_tenant WHERE id = nullif(current_setting('trail.tenant', true), '')::bigint) = 'deleting') THEN RETURN coalesce(NEW, OLD); END IF; RAISE EXCEPTION 'Only an approved candidate writes the wiki: % on % is refused', TG_OP, TG_TABLE_NAME USING ERRCODE = 'restrict_violation';",
                    hash="e968799a979d86195503130d115b54a002d11192",
                    level="STATEMENT",
                    operation="UPDATE OR TRUNCATE",
                    pgid="pgtrigger_one_door_03832",
                    table="wiki_unlogged",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddField(
            model_name="arrival",
            name="filing",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="arrivals",
                to="wiki.filing",
            ),
        ),
        migrations.AddField(
            model_name="arrival",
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
            model_name="loggedday",
            name="tenant",
            field=models.ForeignKey(
                db_index=False,
                default=tenants.scope.current_tenant_id,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="tenants.tenant",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="arrival",
            trigger=pgtrigger.compiler.Trigger(
                name="one_door",
                sql=tenants.triggers.GuardSql(
                    func="IF (SELECT kind FROM curation_candidate WHERE id = nullif(current_setting('trail.candidate', true), '')::bigint AND status = 'approved' AND applied_at IS NULL) IS NOT NULL THEN RETURN coalesce(NEW, OLD); END IF; IF (TG_OP IN ('INSERT', 'UPDATE') AND (SELECT state FROM tenants_tenant WHERE id = nullif(current_setting('trail.tenant', true), '')::bigint) = 'importing') THEN RETURN coalesce(NEW, OLD); END IF; IF (TG_OP = 'DELETE' AND (SELECT state FROM tenants_tenant WHERE id = nullif(current_setting('trail.tenant', true), '')::bigint) = 'deleting') THEN RETURN coalesce(NEW, OLD); END IF; RAISE EXCEPTION 'Only an approved candidate writes the wiki: % on % is refused', TG_OP, TG_TABLE_NAME USING ERRCODE = 'restrict_violation';",
                    hash="e3b9aee5a1bc4a757608470dc4fb7dfc77139dd0",
                    level="STATEMENT",
                    operation="INSERT OR UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_one_door_d8dba",
                    table="wiki_arrival",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="loggedday",
            index=models.Index(fields=["tenant", "began_at"], name="logged_day_start"),
        ),
        Isolate("Arrival", "LoggedDay"),
    ]
