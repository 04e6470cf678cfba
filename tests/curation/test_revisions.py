from datetime import UTC, datetime

import pytest

from curation.apply import door
from curation.models import Extraction

DOSE = "What is the maximum daily dose of Velorin?"


def leaflet(dose="40 mg", *extra):
    sentences = ["Velorin is taken with food.", f"The maximum daily dose of Velorin is {dose}.", *extra]
    return "# Velorin\n\n" + "\n\n".join(sentences)


def kinds(candidates):
    return [candidate["kind"] for candidate in candidates]


@pytest.fixture
def published(new_team):
    """A leaflet is published, and the policy is the default."""
    team = new_team("balanced")
    team.source = team.upload("leaflet.md", leaflet())
    return team


def test_a_revision_is_summed_up_as_a_diff_of_claims(published):
    published.upload("leaflet.md", leaflet("40 mg", "Velorin is made in Cork.", "Velorin is a small white tablet."))
    published.upload("leaflet.md", leaflet("20 mg", "Velorin is a small, white tablet.", "Packs are recyclable."))
    assert published.all("changesets/")[-1]["summary"] == "1 changed, 1 reworded, 1 withdrawn, 1 new, 1 unchanged"
    assert kinds(published.pending()) == ["supersede", "retract", "supersede", "add"]
    (item,) = published.get(f"candidates/{published.pending()[0]['id']}/")["items"]
    assert (item["old"]["quote"][-6:], item["new"]["quote"][-6:], item["changes"]) == ("40 mg.", "20 mg.", ["value"])


def test_a_held_change_flags_the_old_claim_and_holds_the_additions(published):
    published.upload("leaflet.md", leaflet("20 mg", "Velorin is sold in packs of 28."))
    assert published.claim("40 mg")["flags"] == ["stale"]
    assert "waiting for review" in published.ask(DOSE)["answer"]
    assert not published.claims("packs of 28")
    published.decide(published.pending(kind="supersede")[0], "approve")
    assert published.claim("packs of 28") and published.claim("20 mg")["flags"] == []
    assert not published.pending()


def test_an_old_anchor_names_its_successor_through_several_changes(team):
    anchors = []
    for dose in ("40 mg", "20 mg", "10 mg"):
        team.upload("leaflet.md", leaflet(dose))
        anchors.append(team.claim(dose)["anchor"])
    first = team.get(f"claims/{anchors[0]}/")
    assert (first["in_force"], first["successors"]) == (False, [anchors[2]])
    assert "40 mg" in first["claim"]["text"]
    assert team.claim("10 mg")["supersedes"] == [anchors[1]]


def test_only_a_rewording_keeps_the_anchor_and_leaves_past_answers_standing(team):
    team.upload("leaflet.md", leaflet("40 mg", "Velorin should be stored in a dry cuboard."))
    anchor = team.claim("stored")["anchor"]
    team.ask("Where should Velorin be stored?")
    team.upload("leaflet.md", leaflet("40 mg", "Velorin should be stored in a dry cupboard."))
    assert team.claim("cupboard")["anchor"] == anchor and not team.all("answers/overtaken/")
    team.upload("leaflet.md", leaflet("40 mg", "Velorin should be stored in a cold cupboard."))
    assert team.claim("cupboard")["supersedes"] == [anchor] and team.all("answers/overtaken/")


def test_markup_order_and_numbering_are_no_change(new_team):
    team = new_team("balanced")
    team.upload("a.md", "# Dosing\n\nRefunds take 30 days.\n\n1. Wash your hands.\n2. Open the box.\n")
    anchors = {claim["anchor"] for claim in team.claims()}
    team.upload(
        "a.md", "Dosing\r\n===\r\n\r\n3) Wash **your**\r\n   hands.\r\n4) Open the box.\r\n\r\nRefunds take 30 days."
    )
    assert {claim["anchor"] for claim in team.claims()} == anchors
    assert not team.pending()
    assert "Refunds take 30 days." in team.quotes() and "4. Open the box." in team.page("Dosing")["markdown"]


def test_renumbered_headings_and_clauses_are_no_change(new_team):
    team = new_team("balanced")
    text = "# Site\n\n## {0}. Closing\n\n- Lock the door\n\n{0}.1 Keys stay on site.\n"
    team.upload("a.md", text.format(3))
    anchors = {claim["anchor"] for claim in team.claims()}
    team.upload("a.md", text.format(4))
    assert not team.pending() and {claim["anchor"] for claim in team.claims()} == anchors
    assert team.claim("Keys stay on site.")["citations"][0]["clause"] == "4.1"


def test_one_substitution_in_many_sentences_is_one_decision(new_team):
    team = new_team("balanced")
    text = "# Help\n\nReport faults to {0}.\n\nOrder toner from {0}.\n\nLost badges are replaced by {0}.\n"
    team.upload("help.md", text.format("desk@example.org"))
    team.upload("help.md", text.format("help@example.org"))
    (candidate,) = team.pending()
    assert candidate["summary"].startswith("Changed value in 3 claims")


def test_a_new_obligation_in_a_revision_waits(published):
    published.upload("leaflet.md", leaflet("40 mg", "Patients must not drive."))
    assert [candidate["reason"] for candidate in published.pending()] == ["It states a new obligation."]


def test_a_newer_upload_replaces_the_candidates_of_one_still_waiting(published):
    published.upload("leaflet.md", leaflet("20 mg"))
    (overtaken,) = published.pending()
    published.upload("leaflet.md", leaflet("10 mg"))
    refusal = published.send("post", f"candidates/{overtaken['id']}/approve/")
    assert refusal.status_code == 409 and "no longer applies" in refusal.json()["detail"]
    published.decide_all("approve")
    assert published.claim("10 mg") and not published.claims("20 mg") and not published.claims("40 mg")


def test_going_back_to_the_published_text_clears_the_queue_and_the_flag(published):
    published.upload("leaflet.md", leaflet("20 mg"))
    published.upload("leaflet.md", leaflet("40 mg"))
    assert not published.pending() and published.claim("40 mg")["flags"] == []


def test_a_rejected_change_is_not_asked_again_but_another_value_is(published):
    published.upload("leaflet.md", leaflet("20 mg"))
    published.decide_all("reject")
    published.upload("leaflet.md", leaflet("20 mg", "Velorin is made in Cork."))
    assert not published.pending() and published.claim("40 mg")["flags"] == [] and published.claim("Cork")
    published.upload("leaflet.md", leaflet("10 mg", "Velorin is made in Cork."))
    assert kinds(published.pending()) == ["supersede"]


def test_a_candidate_is_decidable_claim_by_claim(new_team):
    team = new_team("manual")
    source = team.upload("leaflet.md", leaflet("40 mg", "Velorin is made in Cork."))
    team.decide(team.pending()[0], "reject", only=[2], reason="Not checked")
    team.decide(team.pending()[0], "approve", only=[0])
    assert team.quotes() == ["Velorin is taken with food."]
    coverage = team.get(f"revisions/{source['revision']}/coverage/")
    assert coverage["counts"] == {"published": 1, "pending": 1, "supporting": 1, "skipped": 1}
    assert [(p["reason"], p["text"], p["location"]) for p in coverage["skipped"]] == [
        ("rejected", "Velorin is made in Cork.", "line 7")
    ]
    assert team.send("post", f"candidates/{team.pending()[0]['id']}/approve/", only=[5]).status_code == 400


def test_retraction_waits_flags_and_leaves_no_page_or_link(published):
    published.upload("stock.md", "# Stock\n\nShelves are counted weekly. See [the leaflet](leaflet.md) for more.\n")
    assert published.page("Stock")["links"] == ["velorin"]
    published.retract(published.source)
    assert published.claim("40 mg")["flags"] == ["stale"]
    published.decide_all("approve")
    assert published.titles() == ["Stock"] and published.page("Stock")["links"] == []
    assert published.send("get", "pages/velorin/").status_code == 404
    assert published.upload("leaflet.md", leaflet())["status"] == "compiled"
    published.decide_all("approve")
    assert published.claim("40 mg")


def test_an_upload_overtakes_a_waiting_retraction(published):
    published.retract(published.source)
    published.upload("leaflet.md", leaflet("40 mg", "Velorin is made in Cork."))
    assert not published.pending() and published.claim("40 mg")["flags"] == []


def test_an_unreadable_revision_leaves_the_one_in_force(published):
    source = published.upload("leaflet.md", " \n")
    assert (source["status"], source["revision"]) == ("failed", published.source["revision"])
    assert "blank" in source["error"] and published.claim("40 mg")["flags"] == []


def test_editions_apply_by_date_in_any_order_of_upload(team):
    for dose, day in (("10 mg", "2099-01-01"), ("20 mg", "2024-01-01"), ("40 mg", "2020-01-01")):
        team.upload("leaflet.md", leaflet(dose), effective_on=day)
    doses = {day: team.claim("dose", valid_on=day)["text"][-6:-1] for day in ("2023-12-31", "2024-01-01", "2099-01-01")}
    assert doses == {"2023-12-31": "40 mg", "2024-01-01": "20 mg", "2099-01-01": "10 mg"}
    assert team.titles(valid_on="2019-12-31") == []
    assert "10 mg" in team.page("Velorin", valid_on="2099-06-01")["markdown"]


@pytest.mark.parametrize(
    ("opening", "fields", "expected"),
    [
        ("", {}, (None, "")),
        ("Effective date: 4 March 2021\n\n", {}, ("2021-03-04", "text")),
        ("This policy takes effect on May 6, 2021.\n\n", {}, ("2021-05-06", "text")),
        ("---\neffective_on: 2022-01-01\n---\nEffective: 2021-03-04\n\n", {}, ("2022-01-01", "front matter")),
        ("---\neffective_on: 2022-01-01\n---\n", {"effective_on": "2023-01-01"}, ("2023-01-01", "upload")),
    ],
)
def test_an_effective_date_shows_where_it_came_from(team, opening, fields, expected):
    (revision,) = team.upload("leaflet.md", opening + leaflet(), **fields)["revisions"]
    assert (revision["effective_on"], revision["effective_origin"]) == expected


def test_changed_text_under_an_unchanged_date_asks_for_the_date(team):
    dated = "Effective date: 2020-01-01\n\n"
    team.upload("leaflet.md", dated + leaflet("40 mg"))
    source = team.upload("leaflet.md", dated + leaflet("20 mg"))
    (finding,) = team.all("findings/", kind="unchanged_date")
    assert finding["revision"] == source["revision"]
    team.call("patch", f"revisions/{source['revision']}/", effective_on="2024-01-01")
    assert team.claim("dose", valid_on="2022-01-01")["text"].endswith("40 mg.")
    assert team.claim("dose")["text"].endswith("20 mg.") and not team.all("findings/")


def test_a_claims_own_dates_narrow_its_validity(team):
    rates = "Until 31 December 2020, the mileage rate is 40p.\n\nFrom 1 January 2021, the mileage rate is 45p."
    team.upload("rates.md", f"# Rates\n\n{rates}\n\nThe depot was closed until 3 May 2019.")
    assert "40p" in team.claim("mileage", valid_on="2020-12-31")["text"]
    assert "45p" in team.claim("mileage")["text"] and team.claim("depot")


def test_the_past_stays_readable_and_its_answers_can_be_recalled(team):
    team.upload("leaflet.md", leaflet("40 mg"))
    page, answer, moment = team.page("Velorin"), team.ask(DOSE), datetime.now(UTC).isoformat()
    assert team.all("answers/overtaken/") == []
    team.upload("leaflet.md", leaflet("20 mg"))
    assert team.page("Velorin", as_of=moment) == page
    assert team.ask(DOSE, as_of=moment)["answer"] == answer["answer"]
    team.ask(DOSE)
    (recalled,) = team.all("answers/overtaken/")
    assert recalled["id"] == answer["id"] and recalled["changed"][0]["successors"] == [team.claim("20 mg")["anchor"]]


def test_any_two_events_can_be_compared(team):
    for dose in ("40 mg", "20 mg", "10 mg"):
        team.upload("leaflet.md", leaflet(dose))
    first, *_, last = team.all("pages/velorin/events/")
    diff = team.get(f"events/{last['id']}/diff/", since=first["id"])
    changed = [line.split(" {#")[0] for line in diff["unified"].split("\n")[2:] if line[0] in "+-"]
    assert changed == ["-The maximum daily dose of Velorin is 40 mg.", "+The maximum daily dose of Velorin is 10 mg."]
    assert diff["added"] == [team.claim("10 mg")["anchor"]] and len(diff["removed"]) == 1


def test_only_changed_chunks_are_extracted_again(team):
    sections = [f"## Ward {n}\n\nWard W{n} has {n + 10} beds." for n in range(20)]
    team.upload("wards.md", "\n\n".join(["# Wards", *sections]))
    with team.scope():
        before = Extraction.objects.count()
    team.upload("wards.md", "\n\n".join(["# Wards", "## Lobby\n\nThe lobby is heated.", *sections]))
    with team.scope():
        assert Extraction.objects.count() == before + 1


def test_a_large_candidate_applies_in_batches(new_team, monkeypatch):
    monkeypatch.setattr(door, "MOST_WORK", 4)
    team = new_team("manual")
    team.upload("wards.md", "# Wards\n\n" + "\n\n".join(f"Ward W{n} is open." for n in range(10)))
    team.send("post", f"candidates/{team.pending()[0]['id']}/approve/")
    assert len(team.claims()) == 4 and not team.pending()
    team.work()
    assert len(team.claims()) == 10


def test_a_claim_that_an_editor_kept_outlasts_an_edition_that_is_dated_before_the_one_that_dropped_it(team):
    both = "# Site\n\nThe gym is free.\n\nBadges are blue."
    team.upload("site.md", both, effective_on="2020-01-01")
    team.policy("balanced")
    dropping = team.upload("site.md", "# Site\n\nBadges are blue.", effective_on="2024-01-01")
    team.decide_all("reject")
    team.policy("automatic")
    team.upload("site.md", f"{both}\n\nLockers are red.", effective_on="2022-01-01")
    team.call("patch", f"revisions/{dropping['revision']}/", effective_on="2024-02-01")
    assert team.quotes() == ["Badges are blue.", "The gym is free."]
