import pytest

from tests.browser.conftest import serving, sharing_jobs  # noqa: F401


@pytest.fixture(scope="package")
def server(database, tmp_path_factory):
    """It stops with this package, or its workers would take other tests' jobs."""
    with serving(tmp_path_factory.mktemp("server") / "log") as running:
        yield running
