from django.db import migrations

from tenants.isolation import Isolate

NEVER_REWRITTEN = """
CREATE FUNCTION refuse_rewriting() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'The past is never rewritten: % on % is refused', TG_OP, TG_TABLE_NAME
        USING ERRCODE = 'restrict_violation';
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON wiki_event FOR EACH ROW EXECUTE FUNCTION refuse_rewriting();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON wiki_wording FOR EACH ROW EXECUTE FUNCTION refuse_rewriting();
CREATE TRIGGER only_closed BEFORE DELETE OR UPDATE OF
    claim_id, wording_id, page_id, source_id, revision_id, start, "end", valid_from, valid_to, recorded_at
    ON wiki_evidence FOR EACH ROW EXECUTE FUNCTION refuse_rewriting();
CREATE TRIGGER closed_once BEFORE UPDATE ON wiki_evidence
    FOR EACH ROW WHEN (OLD.closed_at IS NOT NULL) EXECUTE FUNCTION refuse_rewriting();
"""


class Migration(migrations.Migration):
    dependencies = [("wiki", "0001_initial"), ("sources", "0002_guards")]
    operations = [
        Isolate(*"Page Alias Claim Wording Evidence Relation Mention Posting FrameKey Link Event Hold Answer".split()),
        migrations.RunSQL([NEVER_REWRITTEN]),
    ]
