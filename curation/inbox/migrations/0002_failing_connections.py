import django.db.models.deletion
from django.db import migrations, models

from tenants.hiding import Hide

# As before, and an item that tells of a connection is for admins alone.
ITEM = """trail_sees_sources(sources || ARRAY[source_id, rival_id]) AND trail_sees_pages(ARRAY[page_id])
    AND trail_sees_claims(ARRAY[claim_id]) AND trail_sees_answers(ARRAY[answer_id])
    AND trail_sees_candidates(ARRAY[candidate_id]) AND connection_id IS NULL AND (request_id IS NULL
    OR EXISTS (SELECT FROM inbox_acknowledgementrequest AS asking WHERE asking.id = {row}.request_id))"""


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0025_one_sync"),
        ("inbox", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="item",
            name="connection",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="curation.connection",
            ),
        ),
        migrations.AlterField(
            model_name="item",
            name="kind",
            field=models.CharField(
                choices=[
                    ("acknowledgement_asked", "Asked"),
                    ("acknowledgement_reminder", "Reminded"),
                    ("answer_overtaken", "Overtaken"),
                    ("answer_restored", "Restored"),
                    ("source_contradicted", "Contradicted"),
                    ("connection_failed", "Sync Failed"),
                    ("change_waiting", "Waiting"),
                    ("review_due", "Review Due"),
                    ("source_changed", "Source Changed"),
                    ("page_changed", "Page Changed"),
                ],
                max_length=30,
            ),
        ),
        migrations.RunSQL(
            "ALTER TABLE inbox_item ADD FOREIGN KEY (tenant_id, connection_id) "
            "REFERENCES curation_connection (tenant_id, id)"
        ),
        Hide("inbox_item", ITEM),
    ]
