"""The topics follow the claims, however those came and went. What an editor has decided of one stays."""

import pytest
from django.utils import timezone

from curation.compiler import extraction
from curation.compiler import topics as judging
from curation.models import Candidate
from curation.topics import proposing
from sources import derivation
from sources.language.names import Aboutness
from tests.curation.rebuild.helpers import rebuild
from tests.curation.test_imports import check_the_log_is_current, import_, wiki_of
from tests.curation.test_topics import topics
from tests.web.visitor import Visitor
from wiki.models import Page
from wiki.store import salience

VOYAGENT = ["Flights are booked in Voyagent.", "Receipts go to Voyagent.", "Staff sign in to Voyagent."]
BADGE = ["A badge opens the gate.", "Your badge shows a photo.", "The badge is worn outside."]
BADGES = ["Badges expire in June.", "Badges are made of plastic."]
MIXED = [
    *VOYAGENT,
    *BADGE,
    "Only the DCL signs orders. Tell the DCL of any fall. Order a fuel card early.",
    "The DCL carries a pager. Fuel cards need a code.",
    "Call the Duty Clinical Lead (DCL) first. Never lend the fuel card.",
    *BADGES,
]


def memos(sentences):
    return {f"{n}.md": f"# Memo M{n}\n\n{sentence}\n" for n, sentence in enumerate(sentences)}


def one_by_one(team, files):
    return [team.upload(name, text) for name, text in files.items()]


@pytest.mark.parametrize(
    "small_wiki", [proposing.SMALL_WIKI, 0], ids=["all are judged again", "only those touched are"]
)
def test_any_order_of_uploads_revisions_and_retractions_gives_the_topics_of_one_import(
    new_team, monkeypatch, small_wiki
):
    monkeypatch.setattr(proposing, "SMALL_WIKI", small_wiki)
    lived, clean, final = new_team(), new_team(), memos(MIXED)
    lived.upload("0.md", "# Memo M0\n\nVans are hired from Rentaro.")
    gone = [lived.upload(f"{n}.md", f"# Memo G{n}\n\nDepot D{n} pays Rentaro.") for n in (50, 51)]
    assert topics(lived) == ["Rentaro"]
    one_by_one(lived, final)
    for source in gone:
        lived.retract(source)
    import_(clean, dict(reversed(final.items())))
    assert topics(clean) == ["Badges", "Duty Clinical Lead", "Fuel card", "Voyagent"]
    # A page keeps its first address, and "Badges" was once "Badge".
    assert {title: text.replace("[[badge|", "[[badges|") for title, text in wiki_of(lived).items()} == wiki_of(clean)
    check_the_log_is_current(lived)


def test_a_topic_that_a_growing_wiki_leaves_behind_is_dropped(team, monkeypatch):
    monkeypatch.setattr(judging, "SMALL_WIKI", 3)
    monkeypatch.setattr(proposing, "SMALL_WIKI", 0)
    import_(team, memos(VOYAGENT))
    assert topics(team) == ["Voyagent"]
    import_(team, {f"x{n}.md": f"# Memo X{n}\n\nIt rained on day {n}." for n in range(3)})
    assert topics(team) == []


def test_a_dropped_topic_can_be_read_as_it_was_and_comes_back_at_its_address(team):
    *_, last = one_by_one(team, memos(VOYAGENT))
    then = timezone.now().isoformat()
    team.retract(last)
    assert topics(team) == [] and "[[voyagent" not in team.page("Memo M0")["markdown"]
    assert "Staff sign in" in team.get("pages/voyagent/", as_of=then)["markdown"]
    team.upload("more.md", "# Memo M9\n\nHotels are listed in Voyagent.\n")
    assert team.page("Voyagent")["slug"] == "voyagent"
    check_the_log_is_current(team)


def test_a_title_follows_the_sources_and_the_address_stays(team):
    files = memos([*BADGE, *BADGES])
    one_by_one(team, dict(list(files.items())[:3]))
    assert team.page("Badge")["slug"] == "badge"
    one_by_one(team, dict(list(files.items())[3:]))
    assert team.page("Badges")["slug"] == "badge"
    retitling = max(team.all("candidates/", kind="topic"), key=lambda candidate: candidate["id"])
    team.post(f"candidates/{retitling['id']}/undo/")
    assert topics(team) == ["Badge"]
    team.decide(*team.pending(), "approve")
    assert topics(team) == ["Badges"]


def approved(team):
    team.policy("manual")
    sources = one_by_one(team, memos(VOYAGENT))
    team.decide_all("approve")
    team.policy("automatic")
    return sources


def renamed(team):
    sources = one_by_one(team, memos(VOYAGENT))
    team.post("pages/voyagent/rename/", title="Travel tool")
    return sources


def protected(team):
    sources = one_by_one(team, memos(VOYAGENT))
    team.call("put", "policy/", preset="automatic", protected_pages=["voyagent"])
    return sources


@pytest.mark.parametrize("prepare", [approved, renamed, protected])
def test_a_topic_that_an_editor_has_adopted_stays(team, prepare):
    team.retract(prepare(team)[-1])
    assert "Receipts" in team.get("pages/voyagent/")["markdown"] and not team.pending()


def test_an_editor_who_refuses_to_drop_a_topic_is_not_asked_again(team):
    sources = one_by_one(team, memos(VOYAGENT))
    team.policy("manual")
    team.decide(team.retract(sources[-1]), "approve")
    (dropping,) = team.pending()
    assert "No longer a name for Voyagent" in Visitor(team).open(f"candidates/{dropping['id']}/").text
    team.decide(dropping, "reject")
    team.policy("automatic")
    team.upload("more.md", "# Memo M9\n\nLunch is at noon.\n")
    assert topics(team) == ["Voyagent"] and not team.pending()


def test_a_source_that_takes_a_page_over_keeps_it_from_a_drop_that_waited(team):
    sources = one_by_one(team, memos(VOYAGENT))
    team.policy("manual")
    team.decide(team.retract(sources[-1]), "approve")
    team.policy("automatic")
    team.upload("voyagent.md", "# Voyagent\n\nIt costs nothing.\n")
    team.decide_all("approve")
    assert "Receipts" in team.page("Voyagent")["markdown"]


def test_erasing_its_sources_leaves_no_trace_of_a_dropped_topic(team):
    for source in one_by_one(team, memos(VOYAGENT)):
        team.post(f"sources/{source['id']}/erase/", confirm=source["name"])
    with team.scope():
        assert "drop_topic" in (stored := str(list(Candidate.objects.values_list("payload", flat=True))))
        assert "voyagent" not in (stored + str(list(Page.objects.values_list("slug", "title")))).lower()


def test_a_rebuild_replaces_the_topics_of_an_earlier_version(team, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(extraction, "topics_of", lambda *_, **__: [])
        earlier.setattr("curation.topics.choosing.is_worth_a_title", lambda usage: True)
        earlier.setattr("curation.topics.choosing.stands_alone", lambda usage, quotes: True)
        import_(team, memos([*BADGE, *BADGES, *(f"Form F{n} is due by Aug." for n in range(3))]))
    assert topics(team) == ["Aug"]
    monkeypatch.setattr(derivation, "VERSION", derivation.VERSION + 1)
    rebuild(team)
    assert topics(team) == ["Badges"] and not team.pending()


def test_a_rebuild_ranks_mentions_again_though_the_names_are_the_same(team, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(salience, "_aboutness", lambda *_: Aboutness.PASSING)
        import_(team, memos(VOYAGENT))
    assert topics(team) == []
    monkeypatch.setattr(derivation, "VERSION", derivation.VERSION + 1)
    rebuild(team)
    assert topics(team) == ["Voyagent"]


def test_the_address_of_a_dropped_topic_leads_to_what_is_still_said_of_it(team):
    team.retract(one_by_one(team, memos(VOYAGENT))[-1])
    page = Visitor(team).open("pages/voyagent/")
    assert "no longer a topic" in page.text and "Receipts go to" in page.follow("Search for Voyagent").text


def test_a_topic_does_not_lose_its_page_because_a_second_source_speaks_of_it(team):
    parts = "hub saddle chain bell pedal spoke brake lamp".split()
    team.upload("a.md", "# Memo A\n\n" + "".join(f"## The {part}\n\nBikes have a {part}.\n\n" for part in parts))
    assert topics(team) == ["Bikes"]
    team.upload("b.md", "# Memo B\n\nBikes are kept in the shed.")
    assert topics(team) == ["Bikes"]


@pytest.mark.parametrize(
    "sentences",
    [
        [
            "We take it from your salary.",
            "The grant adds to a salary.",
            "Loans come off the salary.",
            "Ask for salary.",
        ],
        ["Shared Mutual pays for lunch.", "Shared Mutual owns the vans.", "Shared Mutual runs the shop."],
    ],
    ids=["no claim is about it", "it ends a name"],
)
def test_a_word_that_claims_merely_share_is_no_topic(team, sentences):
    import_(team, memos(sentences))
    assert {"Salary", "Mutual"}.isdisjoint(topics(team))
