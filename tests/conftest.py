"""Tests share one real PostgreSQL and commit for real. Each gets a tenant of its own, so none needs cleaning up."""

import gc
import os
import secrets
import shutil
import tempfile
from contextlib import contextmanager
from urllib.parse import urlsplit

import django
import psycopg
import pytest
from django.conf import settings as django_settings
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

OUTSIDE_SERVER = os.environ.get("DATABASE_URL")
SCRATCH_DATABASE = f"trail_test_{secrets.token_hex(4)}"


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    if config.getoption("numprocesses"):
        return  # this process only hands out tests, and each worker needs a home of its own
    # Not under pytest's own temporary folder, which PostgreSQL's account cannot enter when tests run as root.
    home = tempfile.mkdtemp(prefix="trail-test-")
    config.add_cleanup(lambda: shutil.rmtree(home, ignore_errors=True))
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "TRAIL_MODEL"))]:
        del os.environ[name]  # no test may reach a model that the developer has configured
    os.environ.update(TRAIL_HOME=home, DJANGO_SETTINGS_MODULE="trail.settings")
    os.environ["PGOPTIONS"] = "-c synchronous_commit=off"  # tests commit all the time, and need not wait for the disk
    if OUTSIDE_SERVER:
        os.environ["DATABASE_URL"] = urlsplit(OUTSIDE_SERVER)._replace(path=f"/{SCRATCH_DATABASE}").geturl()
    django.setup()
    for service in ("MICROSOFT_API", "MICROSOFT_LOGIN", "GOOGLE_API", "GOOGLE_LOGIN"):
        setattr(django_settings, service, "")  # no address at all, until a test gives that of its own stand-in
    django_settings.WHITENOISE_AUTOREFRESH = True  # or each test client would first list all the static files


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        starts_a_stand_in = not {"endpoint", "site", "service"}.isdisjoint(item.fixturenames)  # for an outside service
        if starts_a_stand_in or item.path.parent.name in ("browser", "served"):
            item.add_marker("slow")
    # The longest files go first, or one worker would be left with them at the end.
    longest = ("test_end_to_end.py", "test_promises.py", "test_pooler.py", "test_released_data.py")
    items.sort(key=lambda item: item.path.name not in longest)


def pytest_collection_finish():
    """All that is loaded by now stays to the end, so the collector need not search it again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@contextmanager
def scratch_database():
    if not OUTSIDE_SERVER:
        yield
        return
    with psycopg.connect(OUTSIDE_SERVER, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {SCRATCH_DATABASE}")
        try:
            yield
        finally:
            server.execute(f"DROP DATABASE {SCRATCH_DATABASE} WITH (FORCE)")
            server.execute(f"DROP ROLE IF EXISTS {SCRATCH_DATABASE}_app")


@pytest.fixture(scope="session")
def database(django_db_blocker):
    from sources.language.embeddings import EMBEDDER
    from sources.language.reranker import RERANKER
    from tenants.isolation import as_owner
    from tenants.sql import rows
    from trail.runtime import model_files
    from trail.runtime.startup import started

    django_settings.EMBEDDING_MODEL = model_files.folder_of(EMBEDDER)
    django_settings.RERANKER = model_files.folder_of(RERANKER)
    with django_db_blocker.unblock(), scratch_database(), started():
        if not OUTSIDE_SERVER:
            with as_owner():  # it would analyse a hundred small tables every few seconds
                rows("ALTER SYSTEM SET autovacuum_naptime = '1min'", [])
                rows("SELECT pg_reload_conf()", [])
        yield


@pytest.fixture
def embeddings(database):
    """For a test that means nothing without the embedding model. Other tests use it whenever it can be had."""
    if not django_settings.EMBEDDING_MODEL:
        pytest.skip("the embedding model is not available")


@pytest.fixture
def reranker(embeddings):
    if not django_settings.RERANKER:
        pytest.skip("the reranker is not available")


@pytest.fixture
def words_alone(database, settings):
    """Trail runs as it does where there is no embedding model."""
    settings.EMBEDDING_MODEL = None


@pytest.fixture(autouse=True)
def no_wait_after_errors(monkeypatch):
    """So that `Team.work` sees a failing job to its end."""
    monkeypatch.setattr("tenants.jobs.WAITS_AFTER_ERRORS", (0, 0))


@pytest.fixture(scope="session", autouse=True)
def one_reader_for_all_tenants():
    """Trail starts a new process to read each tenant's files, which would take longer than most tests do."""
    from sources.readers import sandbox

    read = sandbox.read
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sandbox, "read", lambda *arguments, tenant=None, **options: read(*arguments, **options))
        yield


@pytest.fixture
def clock(monkeypatch):
    """Call it with a time, to move Django's clock there."""
    from tests.clock import movable

    return movable(monkeypatch)


@pytest.fixture
def new_team(database):
    """Makes tenants, each of which must verify as sound when the test ends."""
    from tests.team import Team

    teams = []

    def make(preset="automatic"):
        teams.append(Team(preset))
        return teams[-1]

    yield make
    for team in teams:
        team.check_sound()


@pytest.fixture
def team(new_team):
    return new_team()
