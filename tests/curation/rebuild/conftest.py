import pytest

from curation.compiler import fingerprints
from sources import derivation
from sources.readers import read, sandbox


@pytest.fixture
def upgrade(monkeypatch):
    """Raises the version. Given a team, it also lets the rebuild run to its end."""
    from tests.curation.rebuild.helpers import rebuild  # It needs Django, which is not set up when this file is loaded.

    def run(team=None):
        monkeypatch.setattr(derivation, "VERSION", derivation.VERSION + 1)
        if team:
            rebuild(team)

    return run


@pytest.fixture
def new_fingerprints(monkeypatch):
    def change():
        current = fingerprints.digest
        monkeypatch.setattr(fingerprints, "digest", lambda *parts: current("newer", *parts))

    return change


@pytest.fixture
def reader(monkeypatch):
    """Installs a reader whose documents have passed through a function."""

    def install(change):
        monkeypatch.setattr(sandbox, "read", lambda name, content, locale, **_: change(read(name, content, locale)))

    return install
