"""Hide what a viewer may not read. The tables that a condition reads hide rows too, so most ask if one exists."""

from django.db import migrations

from tenants.hiding import Hide

# These read with the viewer's rights. `needed` may hold nulls, which need nothing.
SEES_ALL_OF = """
CREATE FUNCTION trail_sees_{things}(needed {kind}[]) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
DECLARE
    one {kind};
BEGIN
    FOREACH one IN ARRAY coalesce(needed, '{{}}') LOOP
        CONTINUE WHEN one IS NULL;
        IF NOT EXISTS (SELECT FROM {table} WHERE {column} = one) THEN
            RETURN false;
        END IF;
    END LOOP;
    RETURN true;
END $$
"""
THINGS = [
    ("sources", "sources_source", "id", "bigint"),
    ("revisions", "sources_revision", "id", "bigint"),
    ("claims", "wiki_claim", "id", "bigint"),
    ("pages", "wiki_page", "id", "bigint"),
    ("answers", "wiki_answer", "id", "bigint"),
    ("candidates", "curation_candidate", "id", "bigint"),
    ("wordings", "wiki_wording", "digest", "text"),
    ("drafts", "wiki_draft", "key", "text"),
    ("names", "wiki_mention", "key", "text"),
]

# These read with the owner's rights, since they ask about what may be hidden. They give only ids and truths.
AS_OWNER = """
CREATE FUNCTION trail_{signature} LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path FROM CURRENT
AS $$ BEGIN RETURN ({query}); END $$
"""
WAS_RECORDED = "{0}.recorded_at <= at AND coalesce({0}.closed_at > at, true)"
QUESTIONS = {
    "has_groups(tenant bigint) RETURNS boolean": "EXISTS (SELECT FROM tenants_group WHERE tenant_id = tenant)",
    "source_of_candidate(candidate bigint) RETURNS bigint": """
        SELECT source_id FROM curation_candidate JOIN curation_changeset ON curation_changeset.id = changeset_id
        WHERE curation_candidate.id = candidate
    """,
    "source_of_evidence(evidence bigint) RETURNS bigint": "SELECT source_id FROM wiki_evidence WHERE id = evidence",
    "sources_of_claims(claims bigint[]) RETURNS bigint[]": """
        ARRAY(SELECT DISTINCT source_id FROM wiki_evidence WHERE claim_id = ANY(claims))
    """,
    "sources_of_titles(page bigint) RETURNS bigint[]": """
        ARRAY(SELECT trail_source_of_candidate(closed_by) FROM wiki_formertitle WHERE page_id = page)
    """,
    "is_in_a_hidden_folder(tenant bigint, path text) RETURNS boolean": """
        EXISTS (
            SELECT FROM sources_restrictedfolder
            WHERE tenant_id = tenant AND starts_with(path, name || '/') AND NOT trail_may_read(groups)
        )
    """,
    # Those of the claims that a page's text shows or that are at home on it, and of the rivals of these.
    "sources_behind(page bigint, markdown text, at timestamptz) RETURNS bigint[]": f"""
        WITH shown AS MATERIALIZED (
            SELECT (
                SELECT id FROM wiki_claim
                WHERE tenant_id = (SELECT tenant_id FROM wiki_page WHERE id = page) AND anchor = found_anchor[1]
            ) AS claim FROM regexp_matches(markdown, '#(claim-[0-9a-z]+)', 'g') AS found_anchor
            UNION SELECT claim_id FROM wiki_evidence AS own WHERE page_id = page AND {WAS_RECORDED.format("own")}
        ), rivals AS MATERIALIZED (
            SELECT unnest(ARRAY(
                SELECT claim_id FROM wiki_relation AS relation
                WHERE other_id = claim AND kind <> 'revises' AND {WAS_RECORDED.format("relation")}
            )) AS claim FROM shown
        )
        SELECT ARRAY(
            SELECT DISTINCT unnest(ARRAY(
                SELECT source_id FROM wiki_evidence AS stated WHERE claim_id = claim AND {WAS_RECORDED.format("stated")}
            )) FROM (TABLE shown UNION TABLE rivals) AS claims ORDER BY 1
        )
    """,
    "pages_named(page bigint, markdown text) RETURNS bigint[]": r"""
        SELECT array_remove(ARRAY(
            SELECT DISTINCT (
                SELECT id FROM wiki_page
                WHERE tenant_id = (SELECT tenant_id FROM wiki_page WHERE id = page) AND slug = found_slug[1]
            ) FROM regexp_matches(markdown, '\[\[([^]|#\\]+)', 'g') AS found_slug ORDER BY 1
        ), NULL)
    """,
}

VIEWER = """
CREATE FUNCTION trail_reads_all() RETURNS boolean LANGUAGE sql STABLE
RETURN coalesce(current_setting('trail.viewer', true) = 'all', false);

CREATE FUNCTION trail_is_planned_for_all() RETURNS boolean LANGUAGE plpgsql IMMUTABLE
AS $$ BEGIN RETURN coalesce(current_setting('trail.viewer', true) = 'all', false); END $$;

CREATE FUNCTION trail_viewers_groups() RETURNS bigint[] LANGUAGE sql STABLE
RETURN coalesce(nullif(nullif(current_setting('trail.viewer', true), ''), 'all'), '{}')::bigint[];

CREATE FUNCTION trail_may_read(groups bigint[]) RETURNS boolean LANGUAGE sql STABLE
RETURN cardinality(groups) = 0 OR groups && trail_viewers_groups();
"""

JUDGEMENTS = """
CREATE FUNCTION trail_values_in(payload jsonb, path jsonpath) RETURNS text[] LANGUAGE sql IMMUTABLE
RETURN ARRAY(SELECT DISTINCT nullif(each_value #>> '{}', '') FROM jsonb_path_query(payload, path) AS each_value);

CREATE FUNCTION trail_sees_operations(payload jsonb) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF NOT payload @? '$[*] ? (@.action != "add" || exists(@.rivals))' THEN
        RETURN true;
    END IF;
    RETURN trail_sees_claims(trail_values_in(payload, '$[*] ? (@.action != "reaffirm").claim')::bigint[])
        AND trail_sees_claims(trail_values_in(payload, '$[*].rivals[*][0]')::bigint[])
        AND trail_sees_pages((trail_values_in(payload, '$[*].page') || trail_values_in(payload, '$[*].into'))::bigint[])
        AND trail_sees_names(trail_values_in(payload, '$[*].keys[*] ? (!(@ starts with "/"))'))
        AND trail_sees_answers(trail_values_in(payload, '$[*].answer')::bigint[])
        AND trail_sees_drafts(trail_values_in(payload, '$[*].draft'))
        AND trail_sees_wordings(trail_values_in(payload, '$[*].wording') || trail_values_in(payload, '$[*].original'))
        AND trail_sees_sources(trail_values_in(payload, '$[*].members[*]')::bigint[])
        AND trail_sees_sources(trail_values_in(payload, '$[*].amends')::bigint[])
        AND trail_sees_revisions(trail_values_in(payload, '$[*].names[*][0]')::bigint[])
        AND trail_sees_candidates(trail_values_in(payload, '$[*].candidate')::bigint[]);
END $$;

-- For a page with no claim of its own to show. Its title must be one that the viewer's own sources use.
CREATE FUNCTION trail_sees_title(page bigint, title text, made_at timestamptz) RETURNS boolean LANGUAGE plpgsql STABLE
AS $$
DECLARE
    name record;
BEGIN
    FOR name IN SELECT key, is_title AND recorded_at = made_at AS is_first FROM wiki_alias WHERE page_id = page LOOP
        IF name.is_first AND trail_sees_names(ARRAY[name.key]) AND trail_sees_sources(trail_sources_of_titles(page))
            OR EXISTS (SELECT FROM wiki_mention WHERE key = name.key AND lower(text) = lower(title))
        THEN
            RETURN true;
        END IF;
    END LOOP;
    RETURN EXISTS (SELECT FROM wiki_filing WHERE page_id = page);
END $$;
"""

# Events are never rewritten, but these two columns are only derived from them.
FILL_EVENTS = """
ALTER TABLE wiki_event DISABLE TRIGGER USER;
UPDATE wiki_event
SET sources = trail_sources_behind(page_id, markdown, created_at), linked = trail_pages_named(page_id, markdown);
SET CONSTRAINTS ALL IMMEDIATE;
ALTER TABLE wiki_event ENABLE TRIGGER USER;
"""

FOR_ADMINS = "false"
IS_OPEN_TO_THE_VIEWER = "cardinality(groups) = 0 OR groups && (SELECT trail_viewers_groups())"


def has(table: str, column: str, own_column: str) -> str:
    return f"EXISTS (SELECT FROM {table} AS other WHERE other.{column} = {{row}}.{own_column})"


OF_A_SOURCE = has("sources_source", "id", "source_id")
OF_A_REVISION = has("sources_revision", "id", "revision_id")
OF_A_CLAIM = has("wiki_evidence", "claim_id", "claim_id")
OF_A_WORDING = has("wiki_evidence", "wording_id", "wording_id")
OF_A_PAGE = has("wiki_page", "id", "page_id")

CONDITIONS = {
    "tenants_auditentry": FOR_ADMINS,
    "llm_reply": FOR_ADMINS,
    "llm_usage": FOR_ADMINS,
    "sources_source": IS_OPEN_TO_THE_VIEWER,
    "sources_historicalsource": has("sources_source", "id", "id"),
    "sources_restrictedfolder": IS_OPEN_TO_THE_VIEWER,
    "sources_historicalrestrictedfolder": FOR_ADMINS,
    "sources_revision": OF_A_SOURCE,
    "sources_chunk": OF_A_REVISION,
    "wiki_evidence": f"""{OF_A_SOURCE}
        AND (stands_for_id IS NULL OR trail_sees_sources(ARRAY[trail_source_of_evidence(stands_for_id)]))""",
    "wiki_claim": has("wiki_evidence", "claim_id", "id"),
    "wiki_wording": has("wiki_evidence", "wording_id", "id"),
    "wiki_posting": OF_A_WORDING,
    "wiki_mention": OF_A_WORDING,
    "wiki_framekey": OF_A_WORDING,
    "wiki_excerpt": OF_A_REVISION,
    "wiki_excerptposting": has("wiki_excerpt", "id", "excerpt_id"),
    "wiki_relation": f"{OF_A_CLAIM} AND {has('wiki_evidence', 'claim_id', 'other_id')}",
    "wiki_hold": "trail_sees_claims(ARRAY[claim_id]) AND trail_sees_candidates(ARRAY[candidate])",
    "wiki_page": f"{has('wiki_evidence', 'page_id', 'id')} OR trail_sees_title(id, title, created_at)",
    "wiki_alias": """trail_sees_names(ARRAY[key])
        OR trail_sees_sources(ARRAY[coalesce(trail_source_of_candidate(opened_by), 0)])""",
    "wiki_formertitle": """EXISTS (
        SELECT FROM wiki_evidence WHERE page_id = {row}.page_id AND recorded_at < {row}.closed_at
    )""",
    "wiki_datedtitle": "trail_sees_pages(ARRAY[page_id]) AND trail_sees_candidates(ARRAY[opened_by])",
    # One source of a link is enough. An earlier Trail kept none, so its links go by the event that made them.
    "wiki_link": """CASE WHEN sources IS NULL
        THEN EXISTS (SELECT FROM wiki_event WHERE (page_id, created_at) = ({row}.page_id, {row}.recorded_at))
        ELSE cardinality(sources) = 0 OR EXISTS (SELECT FROM sources_source WHERE id = ANY({row}.sources))
    END AND trail_sees_pages(ARRAY[page_id, target_id])""",
    "wiki_event": """trail_sees_sources(coalesce(sources, trail_sources_behind(page_id, markdown, created_at)))
        AND trail_sees_candidates(ARRAY[candidate])
        AND trail_sees_pages(page_id || coalesce(linked, trail_pages_named(page_id, markdown)))""",
    "wiki_unlogged": OF_A_PAGE,
    "wiki_draft": "trail_sees_wordings(wordings) AND trail_sees_pages(ARRAY[page_id])",
    "wiki_articlesection": has("wiki_draft", "id", "draft_id"),
    "wiki_repeat": "trail_sees_wordings(ARRAY[wording, other])",
    "wiki_answer": "trail_sees_sources(coalesce(sources, trail_sources_of_claims(claims || closest)) || raw_sources)",
    "wiki_feedback": has("wiki_answer", "id", "answer_id"),
    "wiki_teamcheck": OF_A_CLAIM,
    "wiki_filing": "trail_sees_claims(claims)",
    "wiki_arrival": has("wiki_filing", "id", "filing_id"),
    "curation_extraction": FOR_ADMINS,
    "curation_compilation": OF_A_REVISION,
    "curation_summary": OF_A_REVISION,
    "curation_changeset": f"""CASE WHEN source_id IS NULL
        THEN {has("curation_candidate", "changeset_id", "id")} ELSE {OF_A_SOURCE} END""",
    "curation_candidate": "trail_sees_sources(ARRAY[trail_source_of_candidate(id)]) AND trail_sees_operations(payload)",
    "curation_bulkdecision": "groups <@ (SELECT trail_viewers_groups())",
    "curation_watch": OF_A_SOURCE,
    "curation_replan": OF_A_SOURCE,
    "curation_decision": "trail_sees_candidates(ARRAY[candidate_id])",
    # A summary may name any source of its claims. Some kinds name others, which an earlier Trail did not keep.
    "curation_finding": """kind <> 'integrity'
        AND (sources IS NOT NULL OR kind NOT IN ('gap', 'broken_link', 'missing_source', 'missing_topic'))
        AND trail_sees_sources(source_id || sources || trail_sources_of_claims(ARRAY[claim_id, other_id]))
        AND trail_sees_revisions(ARRAY[revision_id]) AND trail_sees_pages(ARRAY[page_id, other_page_id])
        AND trail_sees_answers(ARRAY[answer_id]) AND trail_sees_candidates(ARRAY[candidate_id])""",
    "curation_webaddress": "trail_sees_sources(ARRAY[source_id]) AND NOT trail_is_in_a_hidden_folder(tenant_id, name)",
    "curation_syncedfile": OF_A_SOURCE,
    "assisted_reading": OF_A_SOURCE,
    "assisted_annotatedrevision": OF_A_REVISION,
    "assisted_judgedstatement": OF_A_REVISION,
    "assisted_judgedpair": "trail_sees_sources(ARRAY[source_id, other_source_id])",
}


class Migration(migrations.Migration):
    dependencies = [
        ("assisted", "0005_judging"),
        ("curation", "0022_access"),
        ("llm", "0004_articles"),
        ("sources", "0013_access"),
        ("wiki", "0024_access"),
    ]

    operations = [
        migrations.RunSQL(
            [
                VIEWER,
                *(SEES_ALL_OF.format(things=a, table=b, column=c, kind=d) for a, b, c, d in THINGS),
                *(AS_OWNER.format(signature=signature, query=query) for signature, query in QUESTIONS.items()),
                JUDGEMENTS,
                FILL_EVENTS,
            ]
        ),
        *(Hide(table, condition) for table, condition in CONDITIONS.items()),
    ]
