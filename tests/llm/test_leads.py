from datetime import UTC, datetime

import pytest
from django.db import DatabaseError

from tests.llm.fake import Fails
from wiki.models import Lead

FACTS = ["The pool is 25 metres long.", "The pool opens at 7am.", "Caps are sold here.", "Towels cost £1."]
POOL = "# Swimming\n\n" + "\n\n".join([*FACTS, "Lockers need a coin."])
LEAD = "The pool is 25 metres long, and the pool opens at 7am."


@pytest.fixture(autouse=True)
def writes(model):
    boasting = f"{LEAD} [1][2] It is the best in town. [1]"
    model.script["lead"] = lambda call: boasting if "25" in str(call.data) else None


def opening(team, **clocks):
    return team.page("Swimming", **clocks)["markdown"].split("\n\n")[1]


def has_lead(team, **clocks):
    return "](#claim-" in opening(team, **clocks)


def test_a_lead_is_a_candidate_and_cites_anchors_in_every_sentence(new_team):
    team = new_team("balanced")
    team.upload("pool.md", POOL)
    (candidate,) = team.pending(kind="lead")
    (item,) = team.get(f"candidates/{candidate['id']}/")["items"]
    assert (item["written"], candidate["confidence"], has_lead(team)) == ([LEAD], 0.5, False)
    team.decide(candidate, "approve")
    length, hours = team.claim("metres")["anchor"], team.claim("7am")["anchor"]
    assert opening(team) == f"{LEAD} [(1)](#{length}) [(2)](#{hours})"
    assert LEAD in team.all("pages/swimming/events/")[-1]["markdown"]


def test_a_lead_goes_with_a_claim_under_it_on_both_clocks_and_the_next_is_not_built_on_it(team, model):
    team.upload("pool.md", POOL)
    then = datetime.now(UTC).isoformat()
    team.upload("pool.md", POOL.replace("£1", "£2"))
    assert LEAD in opening(team) and len(model.asked("lead")) == 1

    model.script["lead"] = [Fails(402)]
    team.upload("pool.md", POOL.replace("25", "50"), effective_on="2099-01-01")
    assert has_lead(team) and not has_lead(team, valid_on="2099-06-01")
    team.upload("pool.md", POOL.replace("25", "33"))
    assert not has_lead(team) and LEAD in opening(team, as_of=then)
    team.post("model/test/")
    assert opening(team).startswith("The pool is 33 metres long. [(1)]")
    assert "25" not in str(model.asked("lead")[-1].data)


def test_a_lead_goes_when_a_claim_under_it_is_disputed(team, model):
    team.upload("pool.md", POOL)
    team.upload("sign.md", "# Sign\n\nThe pool opens at 8am.")
    assert LEAD not in team.page("Swimming")["markdown"]


def test_a_waiting_lead_is_retired_when_its_claims_change(new_team):
    team = new_team("balanced")
    team.upload("pool.md", POOL)
    (first,) = team.pending(kind="lead")
    team.upload("pool.md", POOL.replace("25", "50"))
    team.decide(team.pending(kind="supersede")[0], "approve")
    assert team.get(f"candidates/{first['id']}/")["status"] == "obsolete" and len(team.pending(kind="lead")) == 1


def test_a_rejected_lead_is_not_proposed_again(new_team):
    team = new_team("balanced")
    team.upload("pool.md", POOL)
    team.decide_all("reject")
    team.post("model/recompile/")
    assert team.pending() == []


def test_a_lead_can_be_undone(team):
    team.upload("pool.md", POOL)
    team.post(f"candidates/{team.all('candidates/', kind='lead')[0]['id']}/undo/")
    assert not has_lead(team)


def test_leads_can_be_turned_off(team, model):
    team.call("patch", "model/", writes_leads=False)
    team.upload("pool.md", POOL)
    assert model.asked("lead") == []


def test_only_an_apply_writes_a_lead(team):
    team.upload("pool.md", POOL)
    with pytest.raises(DatabaseError, match="Only an approved candidate"), team.scope():
        Lead.objects.all().delete()
