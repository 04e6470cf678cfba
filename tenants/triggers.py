"""What Trail's triggers have in common. Each is declared in the `Meta` of its model, with django-pgtrigger."""

from typing import Any

import pgtrigger
from pgtrigger import compiler

from tenants.isolation import CURRENT_TENANT

# These are SQL expressions. Both settings belong to a transaction, so a pooler cannot hand them to anyone else.
TENANT_STATE = f"(SELECT state FROM tenants_tenant WHERE id = {CURRENT_TENANT})"
CURRENT_CANDIDATE = "nullif(current_setting('trail.candidate', true), '')::bigint"
KIND_BEING_APPLIED = (
    "(SELECT kind FROM curation_candidate "
    f"WHERE id = {CURRENT_CANDIDATE} AND status = 'approved' AND applied_at IS NULL)"
)
IS_ERASING = f"(TG_OP = 'UPDATE' AND {KIND_BEING_APPLIED} = 'erase')"
IS_IMPORTING = f"(TG_OP IN ('INSERT', 'UPDATE') AND {TENANT_STATE} = 'importing')"
IS_DELETING_TENANT = f"(TG_OP = 'DELETE' AND {TENANT_STATE} = 'deleting')"


class GuardSql(compiler.UpsertTriggerSql):
    """Installs a trigger that cannot be ignored. Migrations use this template, so it must not change.

    pgtrigger's own template skips any trigger that the setting `pgtrigger.ignore` names. Behind a pooler, another
    client could have left that on the session. It also needs a function in the schema `public`, which may not be ours.
    """

    def get_template(self) -> str:
        return """
            CREATE OR REPLACE FUNCTION {pgid}() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT
                AS $$ BEGIN {func} END $$;
            CREATE OR REPLACE TRIGGER {pgid} {when} {operation} ON {table}
                FOR EACH {level} {condition} EXECUTE FUNCTION {execute};
            COMMENT ON TRIGGER {pgid} ON {table} IS '{hash}';
        """


class Guard(pgtrigger.Trigger):
    """Refuses a write with the message `refusal`, unless one of the SQL expressions in `unless` is true."""

    when = pgtrigger.Before

    def __init__(self, *, refusal: str, unless: list[str], **options: Any) -> None:
        allowing = [f"IF {exception} THEN RETURN coalesce(NEW, OLD); END IF;" for exception in unless]
        refusing = (
            f"RAISE EXCEPTION '{refusal}: % on % is refused', TG_OP, TG_TABLE_NAME "
            "USING ERRCODE = 'restrict_violation';"
        )
        super().__init__(func=" ".join([*allowing, refusing]), **options)

    def compile(self, model: Any) -> compiler.Trigger:
        parts = super().compile(model).sql.kwargs
        del parts["ignore_func_name"]
        return compiler.Trigger(name=self.name, sql=GuardSql(**parts))
