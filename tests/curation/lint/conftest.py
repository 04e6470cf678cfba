import pytest


@pytest.fixture
def lint(team):
    """Runs lint, and returns the open findings of one kind, or of all."""

    def run(kind=None):
        team.post("lint/")
        assert team.get("status/")["failed_jobs"] == 0
        return team.all("findings/", **({"kind": kind} if kind else {}))

    return run
