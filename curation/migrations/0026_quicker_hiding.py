"""Answer the commonest questions of the policies in one flat query each.

With the viewer's rights, each look at a page started a plan that held the policies of four other tables, and took several
times as long. These read with the owner's rights, so they spell out the policies of sources and evidence themselves.
"""

from django.db import migrations

FUNCTION = """
CREATE OR REPLACE FUNCTION trail_{signature} RETURNS boolean LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    tenant bigint := nullif(current_setting('trail.tenant', true), '')::bigint;
    own_groups bigint[] := trail_viewers_groups();
BEGIN
    RETURN {condition};
END $$
"""


def exists(rows: str) -> str:
    """OFFSET keeps it a lookup for each outer row, where PostgreSQL might read the whole table."""
    return f"EXISTS (SELECT FROM {rows} OFFSET 0)"


def each_of(values: str, condition: str) -> str:
    """A null among the values needs nothing."""
    return f"NOT EXISTS (SELECT FROM unnest({values}) AS one WHERE one IS NOT NULL AND NOT ({condition}))"


def is_readable(source: str) -> str:
    return exists(f"""sources_source WHERE id = {source} AND tenant_id = tenant
        AND (cardinality(groups) = 0 OR groups && own_groups)""")


def has_evidence(column: str, value: str) -> str:
    return exists(f"""wiki_evidence AS stated WHERE stated.{column} = {value} AND {is_readable("stated.source_id")}
        AND (stands_for_id IS NULL OR trail_sees_sources(ARRAY[trail_source_of_evidence(stands_for_id)]))""")


def is_mentioned(key: str, also: str = "true") -> str:
    return exists(f"""wiki_mention AS said WHERE said.tenant_id = tenant AND said.key = {key} COLLATE "C" AND ({also})
        AND {has_evidence("wording_id", "said.wording_id")}""")


# A page with no claim of its own to show must have a title that the viewer's own sources use.
NAMES_THE_PAGE = """lower(said.text) = lower(title) OR name.is_title AND name.recorded_at = made_at
    AND (SELECT trail_sees_sources(trail_sources_of_titles(page)))"""
HAS_A_KNOWN_TITLE = exists(f"wiki_alias AS name WHERE page_id = page AND {is_mentioned('name.key', NAMES_THE_PAGE)}")
KEEPS_AN_ANSWER = exists("wiki_filing WHERE page_id = page AND tenant_id = tenant AND trail_sees_claims(claims)")
HAS_A_TITLE_TO_SHOW = exists("wiki_page WHERE id = one AND trail_sees_title(id, title, created_at)")
# CASE keeps the cheap test first.
IS_A_PAGE_TO_SHOW = f"CASE WHEN {has_evidence('page_id', 'one')} THEN true ELSE {HAS_A_TITLE_TO_SHOW} END"

CONDITIONS = {
    "sees_sources(needed bigint[])": each_of("needed", is_readable("one")),
    "sees_claims(needed bigint[])": each_of("needed", has_evidence("claim_id", "one")),
    "sees_names(needed text[])": each_of("needed", is_mentioned("one")),
    "sees_title(page bigint, title text, made_at timestamptz)": f"{HAS_A_KNOWN_TITLE} OR {KEEPS_AN_ANSWER}",
    "sees_pages(needed bigint[])": each_of("needed", IS_A_PAGE_TO_SHOW),
}


class Migration(migrations.Migration):
    dependencies = [("curation", "0025_one_sync")]

    operations = [
        migrations.RunSQL(
            [FUNCTION.format(signature=signature, condition=condition) for signature, condition in CONDITIONS.items()]
        )
    ]
