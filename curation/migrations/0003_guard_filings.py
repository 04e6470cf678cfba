from django.db import migrations

TRIGGER = """
CREATE TRIGGER one_door BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON wiki_filing
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_unless_applying();
"""


class Migration(migrations.Migration):
    dependencies = [("curation", "0002_guards"), ("wiki", "0003_answers")]
    operations = [migrations.RunSQL([TRIGGER])]
