from ipaddress import ip_network

import pytest

from tests.mail_server import mail_server
from tests.notices.helpers import Receiver


@pytest.fixture(autouse=True)
def no_retry_outlives_its_stand_in(words_alone):
    yield
    from tenants.models import Job  # It needs Django, which is not set up when this file is loaded.

    Job.objects.filter(name__endswith=".send_due", status=Job.Status.QUEUED).delete()


@pytest.fixture
def smtp(settings, monkeypatch):
    settings.PUBLIC_URL = "https://trail.example.org"
    with mail_server(settings, monkeypatch) as server:
        yield server


@pytest.fixture
def receiver(settings):
    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]
    with Receiver().listening() as listening:
        yield listening
