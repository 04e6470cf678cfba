"""Drafts, versions, and editions that arrive under another name."""

import io

import pytest

from sources import dating, derivation, drafts
from tests.curation.rebuild.helpers import rebuild

QUESTION = "How many days of annual leave do staff get?"


def leave(days, details="", more=""):
    return f"# Leave Policy\n\n{details}\n\nStaff get {days} days of annual leave.\n\n{more}"


def days_given(team):
    return [(claim["text"].split()[2], claim["flags"]) for claim in team.claims("days of annual leave")]


def test_a_draft_revision_replaces_nothing_until_an_editor_says_that_it_is_approved(team):
    team.upload("leave.md", leave(25))
    source = team.upload("leave.md", leave(35, "Status: Draft"))
    assert days_given(team) == [("25", [])] and not team.pending()
    assert "is marked as a draft" in team.browser().get(f"/t/{team.slug}/sources/{source['id']}/").text
    team.post(f"sources/{source['id']}/approved/")
    assert days_given(team) == [("35", [])]
    assert team.send("post", f"sources/{source['id']}/approved/").status_code == 409


def test_a_draft_of_another_source_waits_and_casts_no_doubt(team):
    team.upload("leave.md", leave(25, "Effective date: 1 January 2024"))
    team.upload("leave draft.md", leave(35, "Effective date: 1 January 2025", "Dogs may enter the office."))
    assert days_given(team) == [("25", [])] and not team.claims("Dogs")
    team.decide_all("approve")
    assert days_given(team) == [("25", [])] and team.claim("Dogs")["flags"] == ["draft"]


def test_a_draft_answers_only_until_an_approved_text_does(team):
    team.upload("ideas draft.md", "# Ideas\n\nHow many days of annual leave staff get is up to each team.")
    assert "(from a draft)" in team.ask(QUESTION)["answer"]
    team.upload("leave.md", leave(25))
    answer = team.ask(QUESTION)["answer"]
    assert "25 days" in answer and "each team" not in answer


def test_an_undated_lower_version_waits(team):
    team.upload("leave.md", leave(28, "Version 2.10"))
    source = team.upload("leave.md", leave(25, "Version 2.9"))
    assert days_given(team) == [("28", ["stale"])]
    assert any("version 2.10 was uploaded before it" in "".join(each["holds"]) for each in source["revisions"])


def test_a_later_name_is_offered_as_the_next_revision(team):
    first, second = team.upload("leave_v1.md", leave(25)), team.upload("leave_v2_final.md", leave(28))
    team.post("lint/")
    assert [finding["source"] for finding in team.all("findings/", kind="next_revision")] == [second["id"]]
    assert "looks like the next revision" in team.browser().get(f"/t/{team.slug}/sources/{second['id']}/").text
    assert team.send("post", f"sources/{first['id']}/join/").status_code == 409
    team.post(f"sources/{second['id']}/join/")
    team.post("lint/")
    assert days_given(team) == [("28", [])] and not team.all("findings/", kind="next_revision")
    assert sorted(each["stated_version"] for each in team.get(f"sources/{first['id']}/")["revisions"]) == ["1", "2"]


@pytest.mark.parametrize(("name", "days"), [("leave_v2_final.md", "28"), ("leave_v2 DRAFT.md", "25")])
def test_the_screen_asks_whether_a_later_name_is_a_revision(team, name, days):
    team.upload("leave_v1.md", leave(25))

    def send(**fields):
        file = io.BytesIO(leave(28).encode())
        file.name = name
        address, as_json = f"/t/{team.slug}/sources/upload/", {"Accept": "application/json"}
        return team.browser().post(address, {"files": file, **fields}, headers=as_json).json()

    assert send()["questions"] == [{"file": 0, "name": name, "source": "leave_v1.md"}]
    send(existing="revision")
    team.work()
    assert days_given(team) == [(days, [])] and len(team.all("sources/")) == 1


@pytest.mark.parametrize("details", ["Status: Draft", "Owner: HR | Effective date: 1 January 2099"])
def test_an_upgrade_finds_the_marks_and_dates_that_were_missed(team, monkeypatch, details):
    with monkeypatch.context() as before:
        before.setattr(drafts, "mark_in", lambda document: "")
        before.setattr(dating, "details_of", lambda document: [])
        team.upload("leave.md", leave(25))
        team.upload("leave.md", leave(35, details))
    assert days_given(team) == [("35", [])]
    monkeypatch.setattr(derivation, "VERSION", derivation.VERSION + 1)
    rebuild(team)
    assert days_given(team) == [("25", [])]
