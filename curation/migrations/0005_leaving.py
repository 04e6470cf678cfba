"""The two exceptions to the guards: an erasure rewrites rows, and a tenant's rows move in or out as a whole."""

from django.db import migrations

GUARDS = """
CREATE FUNCTION tenant_is(wanted text) RETURNS boolean LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT EXISTS (
        SELECT FROM tenants_tenant
        WHERE id = nullif(current_setting('trail.tenant', true), '')::bigint AND state = wanted
    )
$$;

CREATE FUNCTION kind_being_applied() RETURNS text LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT kind FROM curation_candidate
    WHERE id = nullif(current_setting('trail.candidate', true), '')::bigint
        AND status = 'approved' AND applied_at IS NULL
$$;

CREATE OR REPLACE FUNCTION refuse_unless_applying() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF kind_being_applied() IS NOT NULL
        OR (TG_OP IN ('INSERT', 'UPDATE') AND tenant_is('importing'))
        OR (TG_OP = 'DELETE' AND tenant_is('deleting'))
    THEN
        RETURN NULL;
    END IF;
    RAISE EXCEPTION 'Only an approved candidate writes the wiki: % on % is refused', TG_OP, TG_TABLE_NAME
        USING ERRCODE = 'restrict_violation';
END $$;

CREATE OR REPLACE FUNCTION refuse_rewriting() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF TG_OP = 'UPDATE' AND kind_being_applied() = 'erase' THEN
        RETURN NEW;
    ELSIF TG_OP = 'DELETE' AND tenant_is('deleting') THEN
        RETURN OLD;
    END IF;
    RAISE EXCEPTION 'The past is never rewritten: % on % is refused', TG_OP, TG_TABLE_NAME
        USING ERRCODE = 'restrict_violation';
END $$;

DROP TRIGGER immutable ON sources_revision;
CREATE TRIGGER immutable BEFORE UPDATE ON sources_revision
    FOR EACH ROW WHEN (kind_being_applied() IS DISTINCT FROM 'erase') EXECUTE FUNCTION refuse_changed_revision();
"""


class Migration(migrations.Migration):
    dependencies = [("curation", "0004_rules_and_imports"), ("tenants", "0003_accounts")]
    operations = [migrations.RunSQL([GUARDS])]
