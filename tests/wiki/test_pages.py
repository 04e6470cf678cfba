import pytest


def test_a_page_lays_claims_out_as_their_source_did(team):
    source = (
        "Doors open at 8. Doors shut at 6.\n\n## Rules\n\nThese are banned:\n\n- Pets\n    - Dogs\n- Candles\n\n"
        "## Rates\n\n| Vehicle | Rate |\n| --- | --- |\n| Car | 45p |\n\n## Closing\n\n1. Lock up.\n2. Leave.\n"
    )
    team.upload("site.md", f"# Site\n\n{source}")
    markdown = team.page("Site")["markdown"]
    for claim in team.claims():
        markdown = markdown.replace(f" {{#{claim['anchor']}}}", "", 1)
    assert markdown == f"# Site\n\n{source}"


def test_a_link_between_sources_becomes_a_wiki_link_whichever_comes_first(team):
    team.upload(
        "guide/start.md",
        '# Start\n\nRead [the rules]({% page "/house-rules/" %}) or [the law](https://example.org/law).',
    )
    assert "Read the rules or [the law](https://example.org/law)." in team.page("Start")["markdown"]
    team.upload("guide/house-rules.md", "# Conduct\n\nBe kind.")
    assert "Read [[conduct|the rules]] or" in team.page("Start")["markdown"]
    assert team.page("Conduct")["backlinks"] == ["start"]


def test_a_link_gains_weight_with_references_and_approvals(new_team):
    def weight(preset, sentences):
        team = new_team(preset)
        team.upload("a.md", "# Voyagent\n\nVoyagent is free.")
        team.upload("b.md", f"# Travel\n\n{sentences}")
        team.decide_all("approve")
        return team.page("Travel")["link_weights"]["voyagent"]

    one, two = "Book in Voyagent.", "Book in Voyagent. Claim in Voyagent."
    assert weight("automatic", one) < weight("automatic", two) < weight("manual", two)


def test_a_popular_page_is_capped_and_lists_the_rest_from_the_index(team, monkeypatch):
    monkeypatch.setattr("wiki.pages.gathering.MAX_GATHERED", 3)
    team.upload("v.md", "# Voyagent\n\nVoyagent is free.")
    for n in range(6):
        team.upload(f"{n}.md", f"# Team T{n}\n\nTeam T{n} books in Voyagent.")
    page = team.page("Voyagent")
    assert page["is_capped"] and page["markdown"].count("{#claim-") == 4
    assert len(team.all("pages/voyagent/mentions/")) == 6
    assert len(team.all("pages/voyagent/events/")) == 4


@pytest.mark.parametrize(
    ("titles", "slugs"),
    [
        (("C++", "C#", "C"), ["c-plus-plus", "c-sharp", "c"]),
        (("知识库", "Café Zoë", "???"), ["知识库", "cafe-zoe", "page"]),
    ],
)
def test_titles_in_any_script_get_addresses_of_their_own(team, titles, slugs):
    for n, title in enumerate(titles):
        team.upload(f"{n}.md", f"# {title}\n\nCourse K{n} is full.")
    assert [team.page(title)["slug"] for title in titles] == slugs


def test_the_index_lists_topics_apart_from_documents(team):
    for title in ("Beta", "Alpha", "Gamma"):
        team.upload(f"{title}.md", f"# {title}\n\nThe {title} crew books in Voyagent.")
    assert team.get("index/")["markdown"] == (
        "# Index\n\n## Topics\n\n- [[voyagent|Voyagent]]\n\n"
        "## Documents\n\n- [[alpha|Alpha]]\n- [[beta|Beta]]\n- [[gamma|Gamma]]\n"
    )
