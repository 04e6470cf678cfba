import pytest


@pytest.mark.parametrize(
    ("route", "field"),
    [
        ("candidates/{id}/approve/", "onyl"),
        ("candidates/{id}/reject/", "only[]"),
        ("changesets/{changeset}/approve/", "only"),
    ],
)
def test_a_verdict_with_a_field_that_its_route_lacks_decides_nothing(new_team, route, field):
    team = new_team("manual")
    team.upload("gym.md", "The gym opens at 6. The pool opens at 7.")
    (waiting,) = team.pending()
    refused = team.send("post", route.format(**waiting), **{field: [0]})
    assert (refused.status_code, list(refused.json()["fields"]), team.pending()) == (400, [field], [waiting])
