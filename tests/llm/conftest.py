import pytest

from tests.llm.loopback import serving


@pytest.fixture
def endpoint(monkeypatch, settings):
    """A fake model that nothing is set up to use yet."""
    from tests.llm.fake import FakeModel

    monkeypatch.setattr("tenants.llm.attempts.BACKOFF_SECONDS", (0.001, 0.001, 0.001))
    settings.MODEL_ARTICLES = False
    settings.MODEL_JUDGING = False
    fake = FakeModel()
    with serving(fake.respond) as url:
        fake.url = f"{url}/v1"
        yield fake
        fake.release.set()


@pytest.fixture
def model(endpoint, settings):
    """The operator's."""
    settings.COMPILE_MODEL, settings.MODEL_BASE_URL, settings.MODEL_KEY = "fake", endpoint.url, "sk-operator"
    return endpoint


@pytest.fixture
def articles(model, settings):
    """The operator's model, which writes articles too."""
    settings.MODEL_ARTICLES = True
    return model


@pytest.fixture
def judge(model, settings):
    """The operator's model, which judges conflicts too."""
    settings.MODEL_JUDGING = True
    return model
