"""Evidence's claim is its wording's, and its source its revision's. Two keys say so, and cost less than four."""

from django.db import migrations

MERGE_KEYS = """
ALTER TABLE {target} ADD UNIQUE (tenant_id, id, {implied}_id);
ALTER TABLE wiki_evidence
    DROP CONSTRAINT wiki_evidence_tenant_id_{named}_id_fkey,
    DROP CONSTRAINT wiki_evidence_tenant_id_{implied}_id_fkey,
    ADD FOREIGN KEY (tenant_id, {named}_id, {implied}_id) REFERENCES {target} (tenant_id, id, {implied}_id)
"""


class Migration(migrations.Migration):
    dependencies = [("wiki", "0007_reading"), ("sources", "0006_reading")]
    operations = [
        migrations.RunSQL([MERGE_KEYS.format(target="wiki_wording", named="wording", implied="claim")]),
        migrations.RunSQL([MERGE_KEYS.format(target="sources_revision", named="revision", implied="source")]),
    ]
