"""Replace the triggers that earlier migrations made in SQL by those that the models declare."""

import hashlib
from typing import Any

from django.db import migrations
from pgtrigger.compiler import Trigger
from pgtrigger.migrations import AddTrigger

from tenants.triggers import GuardSql

CANDIDATE = "nullif(current_setting('trail.candidate', true), '')::bigint"
KIND = f"(SELECT kind FROM curation_candidate WHERE id = {CANDIDATE} AND status = 'approved' AND applied_at IS NULL)"
STATE = "(SELECT state FROM tenants_tenant WHERE id = nullif(current_setting('trail.tenant', true), '')::bigint)"
IMPORTING = f"(TG_OP IN ('INSERT', 'UPDATE') AND {STATE} = 'importing')"
DELETING = f"(TG_OP = 'DELETE' AND {STATE} = 'deleting')"
ERASING = f"(TG_OP = 'UPDATE' AND {KIND} = 'erase')"
OWES = f"EXISTS (SELECT FROM wiki_unlogged WHERE candidate = {CANDIDATE})"
FIXED = "claim_id wording_id page_id source_id revision_id start end valid_from valid_to recorded_at".split()
PLAIN = "Page Alias Claim Wording Evidence Relation Mention Posting FrameKey Filing Lead Repeat".split()
DROP_OLD = """
DROP FUNCTION refuse_unless_applying, refuse_rewriting, refuse_changed_revision, kind_being_applied, tenant_is CASCADE
"""


def guard(model: str, name: str, refusal: str, unless: list[str], **parts: Any) -> AddTrigger:
    allowing = "".join(f"IF {exception} THEN RETURN coalesce(NEW, OLD); END IF; " for exception in unless)
    refusing = f"'{refusal}: % on % is refused', TG_OP, TG_TABLE_NAME USING ERRCODE = 'restrict_violation';"
    pgid = f"pgtrigger_{name}_{hashlib.sha1(f'wiki.{model}:{name}'.encode()).hexdigest()[:5]}"
    func = f"{allowing}RAISE EXCEPTION {refusing}"
    sql = GuardSql(pgid=pgid, table=f"wiki_{model.lower()}", when="BEFORE", func=func, **parts)
    return AddTrigger(model.lower(), Trigger(name=name, sql=sql))


def door(model: str, *or_when: str, operation: str = "INSERT OR UPDATE OR DELETE OR TRUNCATE") -> AddTrigger:
    unless = [f"{KIND} IS NOT NULL", IMPORTING, DELETING, *or_when]
    refusal = "Only an approved candidate writes the wiki"
    return guard(model, "one_door", refusal, unless, operation=operation, level="STATEMENT")


def fixed(model: str, name: str, operation: str, **parts: str) -> AddTrigger:
    return guard(model, name, "The past is never rewritten", [ERASING, DELETING], operation=operation, **parts)


class Migration(migrations.Migration):
    dependencies = [("wiki", "0012_earlier_readings"), ("sources", "0008_triggers"), ("assisted", "0002_guards")]

    operations = [
        *map(door, PLAIN),
        door("Draft", operation="UPDATE"),
        door("Event", f"TG_OP = 'INSERT' AND {OWES}"),
        door("Link", f"TG_OP IN ('INSERT', 'UPDATE') AND {OWES}"),
        door("Unlogged", f"TG_OP IN ('INSERT', 'DELETE') AND {OWES}"),
        fixed("Event", "append_only", "UPDATE OR DELETE"),
        fixed("Wording", "append_only", "UPDATE OR DELETE"),
        fixed("Evidence", "only_closed", "DELETE OR UPDATE OF " + ", ".join(f'"{column}"' for column in FIXED)),
        fixed("Evidence", "closed_once", "UPDATE", condition='WHEN (OLD."closed_at" IS NOT NULL)'),
        migrations.RunSQL(DROP_OLD),
    ]
