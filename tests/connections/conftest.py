from ipaddress import ip_network

import pytest

from tests.connections.repository import Repository
from tests.connections.services import ConfluenceCloud, ConfluenceDataCenter, Drive, Graph, Site
from tests.llm.loopback import serving

SERVICES = {"sharepoint": Graph, "drive": Drive, "cloud": ConfluenceCloud, "data center": ConfluenceDataCenter}


@pytest.fixture(autouse=True)
def on_loopback(team, words_alone, settings, monkeypatch):
    # Django is not set up when this file is loaded.
    from curation.connectors.connections import disconnect
    from curation.models import Connection
    from tenants.actors import TRAIL

    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]
    monkeypatch.setattr("curation.connectors.places.session.WAITS", (0, 0))
    yield
    with team.scope():  # or a later test's server would sync them, at a port that is no longer theirs
        for connection in Connection.objects.all():
            disconnect(connection, actor=TRAIL)


@pytest.fixture(params=SERVICES)
def service(request, settings):
    stand_in = SERVICES[request.param]()
    with serving(stand_in.respond) as stand_in.url, serving(stand_in.download) as stand_in.downloads_url:
        settings.MICROSOFT_API = settings.MICROSOFT_LOGIN = settings.GOOGLE_API = settings.GOOGLE_LOGIN = stand_in.url
        yield stand_in


@pytest.fixture
def mapped_site():
    stand_in = Site()
    with serving(stand_in.respond) as stand_in.url:
        yield stand_in


@pytest.fixture
def repository(tmp_path):
    repository = Repository(tmp_path / "repository")
    with serving(repository.respond) as url:
        repository.url = f"{url}/.git"
        yield repository
