from django.db import migrations

TRIGGER = """
CREATE TRIGGER one_door BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON wiki_{table}
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_unless_applying();
"""
# A draft is written before anyone approves it, but a published lead shows its words.
FIXED_DRAFTS = """
CREATE TRIGGER one_door BEFORE UPDATE ON wiki_draft FOR EACH STATEMENT EXECUTE FUNCTION refuse_unless_applying();
"""


class Migration(migrations.Migration):
    dependencies = [("assisted", "0001_initial"), ("curation", "0002_guards")]
    operations = [migrations.RunSQL([*(TRIGGER.format(table=table) for table in ("lead", "repeat")), FIXED_DRAFTS])]
