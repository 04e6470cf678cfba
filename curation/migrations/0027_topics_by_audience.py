"""Show a topic, its names and the candidate that gave them only to those for whom it was chosen."""

from importlib import import_module
from typing import Any

from django.db import migrations

from tenants.hiding import Hide

quicker = import_module("curation.migrations.0026_quicker_hiding")

IS_THE_VIEWERS_TOPIC = quicker.exists("""wiki_alias WHERE page_id = page AND tenant_id = tenant AND is_title
    AND (cardinality(groups) = 0 OR groups && own_groups)""")
SEES_TITLE = f"""CASE WHEN {IS_THE_VIEWERS_TOPIC} THEN {quicker.HAS_A_KNOWN_TITLE} ELSE false END
    OR {quicker.KEEPS_AN_ANSWER}"""
ALIAS = """CASE
    WHEN trail_may_read(groups) AND trail_sees_names(ARRAY[key]) THEN true
    WHEN trail_sees_sources(ARRAY[coalesce(trail_source_of_candidate(opened_by), 0)]) THEN true
    WHEN groups IS NOT NULL AND NOT is_title THEN false
    ELSE trail_sees_names(ARRAY[key]) AND (
        EXISTS (SELECT FROM wiki_evidence WHERE page_id = {row}.page_id OFFSET 0)
        OR EXISTS (SELECT FROM wiki_filing WHERE page_id = {row}.page_id OFFSET 0)
    )
END"""
CANDIDATE = """trail_sees_sources(ARRAY[trail_source_of_candidate(id)]) AND trail_sees_operations(payload)
    AND (kind <> 'topic' OR trail_may_read(trail_values_in(payload, '$[0].groups[*]')::bigint[]))"""


def mend(apps: Any, editor: Any = None) -> None:
    """The names that no source brought were everyone's. `trail import` also calls it, for an older export."""
    sourceless = apps.get_model("curation.Candidate").objects.filter(changeset__source=None)
    apps.get_model("wiki.Alias").objects.filter(opened_by__in=sourceless.values("pk")).update(groups=[])


class Migration(migrations.Migration):
    dependencies = [("curation", "0026_quicker_hiding"), ("wiki", "0026_topics_by_audience")]

    operations = [
        migrations.RunSQL("ALTER TABLE wiki_alias DISABLE TRIGGER USER"),
        migrations.RunPython(mend),
        migrations.RunSQL("SET CONSTRAINTS ALL IMMEDIATE; ALTER TABLE wiki_alias ENABLE TRIGGER USER"),
        migrations.RunSQL(
            [
                quicker.FUNCTION.format(
                    signature="sees_title(page bigint, title text, made_at timestamptz)", condition=SEES_TITLE
                )
            ]
        ),
        Hide("wiki_alias", ALIAS),
        Hide("curation_candidate", CANDIDATE),
    ]
