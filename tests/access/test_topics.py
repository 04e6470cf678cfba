"""The topics that a member sees depend only on the sources that they may read."""

import pytest

from curation.topics import proposing
from tests.curation.test_changing_topics import BADGE, BADGES, VOYAGENT, memos
from tests.curation.test_imports import import_
from tests.curation.test_topics import topics
from tests.web.visitor import Visitor

RENTARO = ["Vans are hired from Rentaro.", "Depots pay Rentaro.", "Rentaro sends a bill."]
LEAD = ["Call the Duty Clinical Lead (DCL) first.", "The DCL carries a pager.", "Only the DCL signs orders."]
OPEN = memos([*VOYAGENT, *BADGE, *RENTARO[:2], *LEAD, "Ask about Redundancy in person."])
HIDDEN = {
    "one more mention": f"# Memo H\n\n{RENTARO[2]}",
    "another spelling": "# Memo H\n\n" + "\n\n".join(BADGES),
    "a higher bar": "# Memo H\n\n| Bay | Load |\n|-|-|\n" + "".join(f"| B{n} | {n} |\n" for n in range(600)),
    "a title that is mentioned": "# Redundancy\n\nNine posts will go.",
    "the title of a topic": "# BADGES\n\nNine were lost.",
    "another name of a topic": "# DCL\n\nShe will retire.",
}


def wiki_of(member):
    pages = {page["slug"]: member.get(f"pages/{page['slug']}/")["markdown"] for page in member.all("pages/")}
    log = {path: [row["id"] for row in member.all(path)] for path in ("feed/", "candidates/")}
    return pages | log | {"map": Visitor(member, "reader").open("pages/").texts("map")}


def restrict(team, group, sentences, name="H"):
    return [team.upload(f"{name}{n}.md", f"# Memo {name}{n}\n\n{s}", groups=group) for n, s in enumerate(sentences)]


def test_a_restricted_upload_changes_no_page_map_or_log_of_an_outsider(team, board):
    import_(team, OPEN)
    assert topics(board.outsider) == ["Badge", "Duty Clinical Lead", "Voyagent"]
    before = wiki_of(board.outsider)
    for n, (kind, text) in enumerate(sorted(HIDDEN.items(), key=lambda pair: len(pair[1]))):
        team.upload(f"h{n}.md", text, groups=board.id)
        assert wiki_of(board.outsider) == before, kind


@pytest.mark.parametrize("small_wiki", [proposing.SMALL_WIKI, 0])
def test_an_outsider_has_the_topics_of_their_own_sources_though_hidden_ones_came_first(
    team, new_team, board, monkeypatch, small_wiki
):
    monkeypatch.setattr(proposing, "SMALL_WIKI", small_wiki)
    restrict(team, board.id, ["Badges open the gate.", *BADGES, RENTARO[2]])
    team.upload("v.md", "# Voyagent\n\nIts contract ends.", groups=board.id)
    team.upload("r.md", HIDDEN["a title that is mentioned"], groups=board.id)
    assert topics(board.insider) == ["Badges", "Redundancy", "Voyagent"] and board.outsider.titles() == []
    for each in (team, clean := new_team()):
        import_(each, OPEN)
    assert board.outsider.titles() == clean.titles()
    assert "Receipts" in board.outsider.page("Voyagent")["markdown"]
    assert "Rentaro" in topics(board.insider) and "contract" in board.insider.page("Voyagent")["markdown"]
    with team.scope():
        assert proposing.topic_changes(since=0) == proposing.topic_changes(since=0, groups=(board.id,)) == []


def test_each_group_keeps_a_topic_for_as_long_as_its_own_sources_make_it(team, board):
    buyers = team.group("Buyers", buyer := team.member())
    *_, last = restrict(team, board.id, RENTARO)
    restrict(team, buyers, ["Rentaro is cheap.", "Orders go to Rentaro."], "B")
    assert (topics(board.insider), topics(buyer)) == (["Rentaro"], [])
    restrict(team, buyers, ["Keys are left with Rentaro."], "C")
    assert topics(board.insider) == topics(buyer) == ["Rentaro"]
    team.retract(last)
    assert (topics(board.insider), topics(buyer), topics(board.outsider)) == ([], ["Rentaro"], [])


def test_topics_follow_a_change_of_access_and_a_renamed_one_stays_restricted(team, board):
    sources = restrict(team, [], [*RENTARO, "Van Hire is rare."])
    team.restrict(sources[2], board.id)
    assert (topics(board.insider), topics(board.outsider)) == (["Rentaro"], [])
    team.restrict(sources[2])
    assert topics(board.outsider) == ["Rentaro"]
    team.restrict(sources[2], board.id)
    team.post("pages/rentaro/rename/", title="Van Hire")
    assert (topics(board.insider), topics(board.outsider)) == (["Van Hire"], [])
