from django.db import migrations

from tenants.isolation import Isolate

IMMUTABLE_REVISIONS = """
CREATE FUNCTION refuse_changed_revision() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (NEW.source_id, NEW.number, NEW.file, NEW.sha256) <> (OLD.source_id, OLD.number, OLD.file, OLD.sha256)
        OR (OLD.text_sha256 <> '' AND (NEW.text, NEW.text_sha256, NEW.marks) <> (OLD.text, OLD.text_sha256, OLD.marks))
    THEN
        RAISE EXCEPTION 'A revision is immutable: upload a new one' USING ERRCODE = 'restrict_violation';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER immutable BEFORE UPDATE ON sources_revision FOR EACH ROW EXECUTE FUNCTION refuse_changed_revision();
"""


class Migration(migrations.Migration):
    dependencies = [("sources", "0001_initial")]
    operations = [
        Isolate("Source", "HistoricalSource", "Revision", "Chunk", "Embedding"),
        migrations.RunSQL([IMMUTABLE_REVISIONS]),
    ]
