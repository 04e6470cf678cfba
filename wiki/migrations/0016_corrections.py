import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models

import tenants.triggers


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0010_uploader"),
        ("tenants", "0008_audit_and_closing"),
        ("wiki", "0015_logging_later"),
    ]

    operations = [
        pgtrigger.migrations.RemoveTrigger(
            model_name="evidence",
            name="only_closed",
        ),
        migrations.AddField(
            model_name="evidence",
            name="stands_for",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                db_index=False,
                help_text="Of a correction: the row whose place, page and days it has.",
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="wiki.evidence",
            ),
        ),
        migrations.AddIndex(
            model_name="evidence",
            index=models.Index(
                condition=models.Q(("stands_for", None), _negated=True),
                fields=["tenant", "stands_for"],
                name="evidence_place_of",
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="evidence",
            trigger=pgtrigger.compiler.Trigger(
                name="only_closed",
                sql=tenants.triggers.GuardSql(
                    func="IF (TG_OP = 'UPDATE' AND (SELECT kind FROM curation_candidate WHERE id = nullif(current_setting('trail.candidate', true), '')::bigint AND status = 'approved' AND applied_at IS NULL) = 'erase') THEN RETURN coalesce(NEW, OLD); END IF; IF (TG_OP = 'DELETE' AND (SELECT state FROM tenants_tenant WHERE id = nullif(current_setting('trail.tenant', true), '')::bigint) = 'deleting') THEN RETURN coalesce(NEW, OLD); END IF; RAISE EXCEPTION 'The past is never rewritten: % on % is refused', TG_OP, TG_TABLE_NAME USING ERRCODE = 'restrict_violation';",
                    hash="c506ed0fd2035359dd5c1f214f4a833a84581564",
                    operation='DELETE OR UPDATE OF "claim_id", "wording_id", "page_id", "source_id", "revision_id", "start", "end", "valid_from", "valid_to", "recorded_at", "stands_for_id"',
                    pgid="pgtrigger_only_closed_6bf95",
                    table="wiki_evidence",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.RunSQL(
            "ALTER TABLE wiki_evidence ADD UNIQUE (tenant_id, id), ADD FOREIGN KEY (tenant_id, stands_for_id) REFERENCES wiki_evidence (tenant_id, id)"
        ),
    ]
