from typing import Any

import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models
from django.db.models import F

import tenants.days
import tenants.scope
import tenants.triggers
from tenants.isolation import Isolate


def mend(apps: Any, editor: Any = None) -> None:
    """Past titles were read from the events. `trail import` also calls this, on the one tenant of an older export."""
    renaming = (
        apps.get_model("wiki", "Event").objects.filter(previous__isnull=False).exclude(title=F("previous__title"))
    )
    rows = renaming.order_by("id").values_list("tenant", "page", "previous__title", "created_at", "candidate")
    former = apps.get_model("wiki", "FormerTitle")
    former.objects.bulk_create(
        former(tenant_id=tenant, page_id=page, title=title, closed_at=at, closed_by=candidate)
        for tenant, page, title, at, candidate in rows
    )


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0008_audit_and_closing"),
        ("wiki", "0014_versions"),
    ]

    operations = [
        migrations.CreateModel(
            name="FormerTitle",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.TextField()),
                ("closed_at", models.DateTimeField()),
                ("closed_by", models.BigIntegerField(help_text="A candidate's id.")),
            ],
        ),
        pgtrigger.migrations.RemoveTrigger(
            model_name="event",
            name="one_door",
        ),
        pgtrigger.migrations.RemoveTrigger(
            model_name="link",
            name="one_door",
        ),
        pgtrigger.migrations.RemoveTrigger(
            model_name="unlogged",
            name="one_door",
        ),
        migrations.RemoveConstraint(
            model_name="unlogged",
            name="unlogged_once",
        ),
        migrations.AddField(
            model_name="unlogged",
            name="valid_on",
            field=models.DateField(default=tenants.days.today, help_text="The tenant's day then."),
        ),
        migrations.AddField(
            model_name="unlogged",
            name="weight",
            field=models.SmallIntegerField(
                choices=[
                    (0, "Mention"),
                    (1, "Addition"),
                    (2, "Change"),
                    (3, "Approved Addition"),
                    (4, "Approved Change"),
                ],
                default=0,
            ),
        ),
        migrations.AlterField(
            model_name="unlogged",
            name="candidate",
            field=models.BigIntegerField(),
        ),
        migrations.AddIndex(
            model_name="unlogged",
            index=models.Index(fields=["tenant", "page"], name="unlogged_page"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="event",
            trigger=pgtrigger.compiler.Trigger(
                name="only_when_owed",
                sql=tenants.triggers.GuardSql(
                    func="IF EXISTS (SELECT FROM wiki_unlogged WHERE (page_id, candidate) = (NEW.page_id, NEW.candidate)) THEN RETURN coalesce(NEW, OLD); END IF; IF (TG_OP IN ('INSERT', 'UPDATE') AND (SELECT state FROM tenants_tenant WHERE id = nullif(current_setting('trail.tenant', true), '')::bigint) = 'importing') THEN RETURN coalesce(NEW, OLD); END IF; RAISE EXCEPTION 'Only an approved candidate writes the wiki: % on % is refused', TG_OP, TG_TABLE_NAME USING ERRCODE = 'restrict_violation';",
                    hash="293f08a1726071fb1930a53398427ca5f7d2fc48",
                    operation="INSERT",
                    pgid="pgtrigger_only_when_owed_e56ba",
                    table="wiki_event",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="event",
            trigger=pgtrigger.compiler.Trigger(
                name="one_door",
                sql=tenants.triggers.GuardSql(
                    func="IF (SELECT kind FROM curation_candidate WHERE id = nullif(current_setting('trail.candidate', true), '')::bigint AND status = 'approved' AND applied_at IS NULL) IS NOT NULL THEN RETURN coalesce(NEW, OLD); END IF; IF (TG_OP IN ('INSERT', 'UPDATE') AND (SELECT state FROM tenants_tenant WHERE id = nullif(current_setting('trail.tenant', true), '')::bigint) = 'importing') THEN RETURN coalesce(NEW, OLD); END IF; IF (TG_OP = 'DELETE' AND (SELECT state FROM tenants_tenant WHERE id = nullif(current_setting('trail.tenant', true), '')::bigint) = 'deleting') THEN RETURN coalesce(NEW, OLD); END IF; RAISE EXCEPTION 'Only an approved candidate writes the wiki: % on % is refused', TG_OP, TG_TABLE_NAME USING ERRCODE = 'restrict_violation';",
                    hash="77935685d18bfcc45bb428927dde132f5b4ea28e",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_one_door_51616",
                    table="wiki_event",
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
                    hash="0870cb65d83eeced387d2b51afc6b5f55e7f6df7",
                    level="STATEMENT",
                    operation="INSERT OR UPDATE OR TRUNCATE",
                    pgid="pgtrigger_one_door_03832",
                    table="wiki_unlogged",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddField(
            model_name="formertitle",
            name="page",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="former_titles",
                to="wiki.page",
            ),
        ),
        migrations.AddField(
            model_name="formertitle",
            name="tenant",
            field=models.ForeignKey(
                db_index=False,
                default=tenants.scope.current_tenant_id,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="tenants.tenant",
            ),
        ),
        Isolate("FormerTitle"),
        migrations.RunPython(mend),
        pgtrigger.migrations.AddTrigger(
            model_name="formertitle",
            trigger=pgtrigger.compiler.Trigger(
                name="one_door",
                sql=tenants.triggers.GuardSql(
                    func="IF (SELECT kind FROM curation_candidate WHERE id = nullif(current_setting('trail.candidate', true), '')::bigint AND status = 'approved' AND applied_at IS NULL) IS NOT NULL THEN RETURN coalesce(NEW, OLD); END IF; IF (TG_OP IN ('INSERT', 'UPDATE') AND (SELECT state FROM tenants_tenant WHERE id = nullif(current_setting('trail.tenant', true), '')::bigint) = 'importing') THEN RETURN coalesce(NEW, OLD); END IF; IF (TG_OP = 'DELETE' AND (SELECT state FROM tenants_tenant WHERE id = nullif(current_setting('trail.tenant', true), '')::bigint) = 'deleting') THEN RETURN coalesce(NEW, OLD); END IF; RAISE EXCEPTION 'Only an approved candidate writes the wiki: % on % is refused', TG_OP, TG_TABLE_NAME USING ERRCODE = 'restrict_violation';",
                    hash="2aafce0472fb2663a89b0c6e128bddff0ebeb776",
                    level="STATEMENT",
                    operation="INSERT OR UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_one_door_b374c",
                    table="wiki_formertitle",
                    when="BEFORE",
                ),
            ),
        ),
    ]
