from types import SimpleNamespace

import pytest


@pytest.fixture
def board(team):
    """A group, an editor who is in it, and one who is not."""
    insider, outsider = team.member(), team.member()
    return SimpleNamespace(id=team.group("Board", insider), insider=insider, outsider=outsider)
