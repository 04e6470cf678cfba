from django.db import migrations

from tenants.isolation import Isolate

GUARDED = "page alias claim wording evidence relation mention posting framekey link event".split()

ONE_DOOR = """
CREATE FUNCTION refuse_unless_applying() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF NOT EXISTS (
        SELECT FROM curation_candidate
        WHERE id = nullif(current_setting('trail.candidate', true), '')::bigint
            AND status = 'approved' AND applied_at IS NULL
    ) THEN
        RAISE EXCEPTION 'Only an approved candidate writes the wiki: % on % is refused', TG_OP, TG_TABLE_NAME
            USING ERRCODE = 'restrict_violation';
    END IF;
    RETURN NULL;
END $$;
"""
TRIGGER = """
CREATE TRIGGER one_door BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON wiki_{table}
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_unless_applying();
"""


class Migration(migrations.Migration):
    dependencies = [("curation", "0001_initial"), ("wiki", "0002_guards")]
    operations = [
        Isolate(*"Policy HistoricalPolicy Extraction Compilation Changeset Candidate Watch Decision Finding".split()),
        migrations.RunSQL([ONE_DOOR, *(TRIGGER.format(table=table) for table in GUARDED)]),
    ]
