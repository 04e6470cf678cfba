"""Anchors and decisions outlast a change to fingerprints."""

from pathlib import Path

import pytest
from django.test import Client

from curation.compiler import extraction
from curation.rebuild import due, tasks
from sources.digests import digest
from tenants import actions, jobs
from tenants.models import Role
from tenants.scope import tenant_scope
from tests.curation.rebuild.helpers import LEAVE, anchors, rebuild, still_due, traces
from tests.upgrade.test_released_data import check_it_lives_on, listed
from trail.transfer.importing import import_tenant
from wiki.verify import problems


def test_new_fingerprints_keep_anchors_and_decisions_and_ask_nobody(team, upgrade, new_fingerprints):
    team.upload("leave.md", LEAVE + "\nStaff have 25 days of leave.\n\nBikes stay in the yard.")
    team.upload("copy.md", "# Leave\n\nStaff have 25 days of leave.")
    team.upload("rota.csv", "Name,Day\n" + "Ada,Monday\n" * 12)
    team.post(f"claims/{team.claim('soup')['anchor']}/correct/", text="The canteen serves stew on Fridays.")
    team.post(f"claims/{team.claim('Dogs')['anchor']}/remove/")
    team.policy("manual")
    team.upload("leave.md", LEAVE + "\nStaff have 25 days of leave.\n\nSmoking is banned.")
    team.decide_all("reject")
    before, events = team.claims(), traces(team)[2]
    new_fingerprints()
    upgrade(team)
    assert [(claim["anchor"], claim["text"]) for claim in team.claims()] == [(c["anchor"], c["text"]) for c in before]
    assert (team.pending(), still_due(team)) == ([], "")
    assert traces(team)[2] == events
    team.upload("stew.md", "# Leave\n\nThe canteen serves stew on Fridays.")
    team.decide_all("approve")
    assert len(team.claim("stew")["citations"]) == 2


def test_a_claim_that_was_kept_in_a_past_edition_stays_in_it(team, upgrade, new_fingerprints):
    team.upload("leave.md", LEAVE + "\nBikes stay in the yard.", effective_on="2020-01-01")
    team.policy("manual")
    team.upload("leave.md", LEAVE, effective_on="2021-01-01")
    team.decide_all("reject")
    team.policy("automatic")
    team.upload("leave.md", LEAVE + "\nBikes stay in the yard.", effective_on="2022-01-01")
    new_fingerprints()
    upgrade(team)
    assert team.claim("Bikes", valid_on="2021-06-01")["anchor"] == team.claim("Bikes")["anchor"]


def test_a_rejection_holds_for_an_upload_that_overtakes_the_rebuild_and_can_be_undone(team, upgrade, new_fingerprints):
    team.upload("leave.md", LEAVE)
    removal = team.post(f"claims/{team.claim('Dogs')['anchor']}/remove/")
    before = anchors(team)
    new_fingerprints()
    upgrade()
    team.upload("leave.md", LEAVE + "\nBikes stay in the yard.")
    assert before.items() < anchors(team).items() and not team.claims("Dogs")
    team.post(f"candidates/{removal['id']}/undo/")
    rebuild(team)
    assert team.claim("Dogs")


def test_claims_that_were_wrongly_one_come_apart(team, upgrade, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(extraction, "fingerprint", lambda body, *_: digest(body[:20]))
        team.upload("a.md", "# Site\n\nVisitors sign the book at the gate.")
        team.upload("b.md", "# Site\n\nVisitors sign the book.")
    assert len(team.claims()) == 1
    upgrade(team)
    assert sorted(anchors(team)) == ["Visitors sign the book at the gate.", "Visitors sign the book."]


def test_both_halves_of_a_claim_that_comes_apart_keep_its_resolution_and_its_home(team, upgrade, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(extraction, "fingerprint", lambda body, *_: digest(body.replace("thirty", "30")))
        team.upload("pay.md", "# Pay\n\nWages are paid monthly.")
        team.upload("a.md", "# Refunds\n\nRefunds take thirty days.")
        team.upload("b.md", "# Refunds\n\nRefunds take 30 days.")
        team.upload("c.md", "# Refunds\n\nRefunds take 45 days.")
        (ours,) = [claim["anchor"] for claim in team.claims() if len(claim["citations"]) == 2]
        team.post(f"claims/{ours}/resolve/", other=team.claim("45")["anchor"], resolution="both")
        team.post(f"claims/{ours}/move/", page="pay")
    team.policy("manual")
    upgrade(team)
    assert not team.pending()
    for days in ("thirty", "30"):
        assert (team.claim(days)["flags"], team.claim(days)["page"]) == ([], "pay")


def test_sources_that_differ_in_typography_keep_their_shared_anchor(team, upgrade, new_fingerprints):
    team.upload("a.md", "# Site\n\nVisitors sign the porter's book.")
    team.upload("b.md", "# Site\n\nVisitors sign the porter’s book.")
    (before,) = team.claims()
    new_fingerprints()
    upgrade(team)
    assert [claim["anchor"] for claim in team.claims()] == [before["anchor"]]


@pytest.mark.parametrize("copied_first", [True, False])
@pytest.mark.parametrize("how", ["withdrawn", "rejected"])
def test_a_search_only_copy_stays_out_under_new_fingerprints(team, upgrade, new_fingerprints, how, copied_first):
    def copy():
        team.upload("copy.md", LEAVE + "\nBikes stay in the yard.", compile=False)

    if copied_first:
        copy()
    team.policy("manual" if how == "rejected" else "automatic")
    team.upload("leave.md", LEAVE)
    team.decide_all("reject")
    team.policy("automatic")
    team.upload("leave.md", "# Leave\n\nLeave is booked online.")
    new_fingerprints()
    upgrade(team)
    if not copied_first:
        copy()
    assert "yard" in team.ask("Where do bikes stay?")["answer"]
    assert "soup" not in str(team.ask("What does the canteen serve on Fridays?")["evidence"])


def test_an_upload_that_overtakes_the_rebuild_is_asked_only_about_what_is_new(team, upgrade, new_fingerprints):
    text = "# Pay\n\n## {}\n\nStaff don{}t pay at the desk.\n\nInvoices go to [the portal](https://{}.example.org)."
    team.policy("manual")
    team.upload("pay.md", text.format("1. Paying", "'", "old"))
    team.decide_all("reject")
    new_fingerprints()
    upgrade()
    team.upload("pay.md", text.format("1. Paying", "’", "new"))
    (item,) = team.get(f"candidates/{team.pending()[0]['id']}/")["items"]
    assert item["new"]["quote"] == "Invoices go to the portal."


def test_a_released_wiki_survives_new_fingerprints(database, upgrade, new_fingerprints):
    tenant = import_tenant(Path(__file__).parents[2] / "upgrade/8793bf8/export.zip", slug="rebuilt")
    key = actions.create_key(tenant.memberships.get(), Role.ADMIN)
    client = Client(headers={"Authorization": f"Bearer {key}"})

    def work():
        with tenant_scope(tenant.pk):
            tasks.queue_what_is_due()
        while jobs.run_next(tenant.pk):
            pass

    def state():
        claims = [(claim["anchor"], claim["text"], claim["flags"]) for claim in listed(client, "claims/")]
        waiting = [candidate["summary"] for candidate in listed(client, "candidates/?status=pending")]
        return claims, waiting, len(listed(client, "feed/"))

    while jobs.run_next(tenant.pk):
        pass
    released = state()
    work()
    before = state()
    # The release missed that an approved amendment replaces one rule. All other claims keep their anchors.
    kept = [anchor for anchor, text, _ in released[0] if "logs must be kept for 2 years" not in text]
    assert [anchor for anchor, *_ in before[0]] == kept and len(kept) == len(released[0]) - 1
    # Reading again proposes only the conditions that headings set, which the release left out of claims.
    proposed = [summary for summary in before[1] if summary not in released[1]]
    assert len(before[1]) == len(released[1]) + len(proposed)
    assert proposed and all(summary.startswith(("Changed context", "Changed condition")) for summary in proposed)
    new_fingerprints()
    upgrade()
    work()
    assert state() == before
    check_it_lives_on(client, work)
    with tenant_scope(tenant.pk):
        assert (list(problems()), due.in_words()) == ([], "")
