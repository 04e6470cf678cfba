import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models

import tenants.triggers


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0009_versions"),
        ("tenants", "0008_audit_and_closing"),
        ("wiki", "0013_triggers"),
        ("django_q", "0018_task_success_index"),
    ]

    operations = [
        pgtrigger.migrations.RemoveTrigger(
            model_name="framekey",
            name="one_door",
        ),
        pgtrigger.migrations.RemoveTrigger(
            model_name="posting",
            name="one_door",
        ),
        pgtrigger.migrations.RemoveTrigger(
            model_name="wording",
            name="one_door",
        ),
        pgtrigger.migrations.RemoveTrigger(
            model_name="wording",
            name="append_only",
        ),
        migrations.AddField(
            model_name="excerpt",
            name="version",
            field=models.PositiveSmallIntegerField(db_default=0, default=0, help_text="Of the Trail that indexed it."),
        ),
        migrations.AddField(
            model_name="wording",
            name="version",
            field=models.PositiveSmallIntegerField(db_default=0, default=0, help_text="Of the Trail that indexed it."),
        ),
        migrations.AddIndex(
            model_name="excerpt",
            index=models.Index(fields=["tenant", "version"], name="excerpt_version"),
        ),
        migrations.AddIndex(
            model_name="wording",
            index=models.Index(fields=["tenant", "version"], name="wording_version"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="wording",
            trigger=pgtrigger.compiler.Trigger(
                name="one_door",
                sql=tenants.triggers.GuardSql(
                    func="IF (SELECT kind FROM curation_candidate WHERE id = nullif(current_setting('trail.candidate', true), '')::bigint AND status = 'approved' AND applied_at IS NULL) IS NOT NULL THEN RETURN coalesce(NEW, OLD); END IF; IF (TG_OP IN ('INSERT', 'UPDATE') AND (SELECT state FROM tenants_tenant WHERE id = nullif(current_setting('trail.tenant', true), '')::bigint) = 'importing') THEN RETURN coalesce(NEW, OLD); END IF; IF (TG_OP = 'DELETE' AND (SELECT state FROM tenants_tenant WHERE id = nullif(current_setting('trail.tenant', true), '')::bigint) = 'deleting') THEN RETURN coalesce(NEW, OLD); END IF; RAISE EXCEPTION 'Only an approved candidate writes the wiki: % on % is refused', TG_OP, TG_TABLE_NAME USING ERRCODE = 'restrict_violation';",
                    hash="999b9e7c28cd23d72617e877eb242b770db6c460",
                    level="STATEMENT",
                    operation='INSERT OR DELETE OR TRUNCATE OR UPDATE OF "id", "tenant_id", "claim_id", "digest", "fingerprint", "text", "quote", "title", "section", "shape", "layout", "stored_frame"',
                    pgid="pgtrigger_one_door_cfd1b",
                    table="wiki_wording",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="wording",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=tenants.triggers.GuardSql(
                    func="IF (TG_OP = 'UPDATE' AND (SELECT kind FROM curation_candidate WHERE id = nullif(current_setting('trail.candidate', true), '')::bigint AND status = 'approved' AND applied_at IS NULL) = 'erase') THEN RETURN coalesce(NEW, OLD); END IF; IF (TG_OP = 'DELETE' AND (SELECT state FROM tenants_tenant WHERE id = nullif(current_setting('trail.tenant', true), '')::bigint) = 'deleting') THEN RETURN coalesce(NEW, OLD); END IF; RAISE EXCEPTION 'The past is never rewritten: % on % is refused', TG_OP, TG_TABLE_NAME USING ERRCODE = 'restrict_violation';",
                    hash="f5a57d8b0e371a5cbf0c79b69f36a9a2036595e8",
                    operation='DELETE OR UPDATE OF "id", "tenant_id", "claim_id", "digest", "fingerprint", "text", "quote", "title", "section", "shape", "layout", "stored_frame"',
                    pgid="pgtrigger_append_only_b5b18",
                    table="wiki_wording",
                    when="BEFORE",
                ),
            ),
        ),
        # A rebuild now fills in missing vectors.
        migrations.RunSQL("DELETE FROM django_q_schedule WHERE name = 'vectors'"),
        migrations.RunSQL("DELETE FROM tenants_job WHERE lane = 'vectors'"),
    ]
