"""The sample that `trail demo` compiles shows what the demo says that it shows."""

from trail.cli.demo import SAMPLE


def test_the_amendment_replaces_its_rule_and_one_contradiction_waits(new_team):
    team = new_team("balanced")
    for folder in ("documents", "revised"):
        for path in sorted((SAMPLE / folder).iterdir()):
            team.submit(path.name, path.read_bytes())
        team.work()
    while others := [each for each in team.pending() if each["kind"] != "contradiction"]:
        team.decide(others[0], "approve")
    (rule,) = team.claims("Fridge temperature logs must be kept")
    assert "5 years" in rule["text"] and rule["flags"] == []
    assert len(team.pending()) == 1
