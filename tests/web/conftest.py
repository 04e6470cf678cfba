import pytest

from tests.web.visitor import Visitor


@pytest.fixture
def owner(team):
    return Visitor(team)
