"""Proposals that were each sound when made may not be sound together."""

import pytest


@pytest.fixture
def sources(team):
    made = [team.upload(f"{name}.md", f"# {name}\n\nThe {name} opens early.") for name in ("gym", "pool", "shop")]
    team.policy("manual")
    return [source["id"] for source in made]


def test_two_amendments_cannot_be_approved_into_a_ring(team, sources):
    gym, pool, shop = sources
    first = team.call("patch", f"sources/{gym}/", amends=pool)
    second = team.call("patch", f"sources/{pool}/", amends=gym)
    team.decide(first, "approve")
    refused = team.send("post", f"candidates/{second['id']}/approve/")
    assert refused.status_code == 409 and "cannot amend itself" in refused.json()["detail"]
    team.decide(team.call("patch", f"sources/{shop}/", amends=gym), "approve")
    assert [team.get(f"sources/{source}/")["amends"] for source in sources] == [pool, None, gym]


def test_two_pages_cannot_be_merged_into_each_other(team, sources):
    first, second = team.post("pages/gym/merge/", page="pool"), team.post("pages/pool/merge/", page="gym")
    team.decide(first, "approve")
    assert team.send("post", f"candidates/{second['id']}/approve/").status_code == 409
    assert team.titles() == ["pool", "shop"]


def test_two_pages_cannot_be_given_one_title(team, sources):
    first, second = (team.post(f"pages/{slug}/rename/", title="Leisure") for slug in ("gym", "pool"))
    team.decide(first, "approve")
    assert team.send("post", f"candidates/{second['id']}/approve/").status_code == 409
    assert team.titles() == ["Leisure", "pool", "shop"]
