"""A candidate that has put off some pages' events may still write those events, their links, and nothing else."""

from django.db import migrations

GUARDS = """
CREATE OR REPLACE FUNCTION refuse_unless_applying() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF kind_being_applied() IS NOT NULL
        OR (TG_OP IN ('INSERT', 'UPDATE') AND tenant_is('importing'))
        OR (TG_OP = 'DELETE' AND tenant_is('deleting'))
    THEN
        RETURN NULL;
    END IF;
    IF (TG_TABLE_NAME, TG_OP) IN (
        ('wiki_event', 'INSERT'), ('wiki_link', 'INSERT'), ('wiki_link', 'UPDATE'),
        ('wiki_unlogged', 'INSERT'), ('wiki_unlogged', 'DELETE')
    ) AND EXISTS (
        SELECT FROM wiki_unlogged WHERE candidate = nullif(current_setting('trail.candidate', true), '')::bigint
    ) THEN
        RETURN NULL;
    END IF;
    RAISE EXCEPTION 'Only an approved candidate writes the wiki: % on % is refused', TG_OP, TG_TABLE_NAME
        USING ERRCODE = 'restrict_violation';
END $$;

CREATE TRIGGER one_door BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON wiki_unlogged
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_unless_applying();
"""


class Migration(migrations.Migration):
    dependencies = [("curation", "0008_lookups"), ("wiki", "0010_unlogged")]
    operations = [migrations.RunSQL([GUARDS])]
