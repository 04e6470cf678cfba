"""Chromium, driven by Playwright, against a real `trail serve` that shares the tests' database."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
NO_BROWSER = "the browser tests need Chromium on PATH (apt-get install chromium)"
PATIENCE = 120  # seconds, only so that a hang ends


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def open_api_docs(page):
    """In a very tall window, since Swagger UI draws only those of many routes that are in sight."""
    page.set_viewport_size({"width": 1000, "height": 15_000})
    page.goto("/api/v1/docs/")


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    serious = [violation for violation in violations if violation["impact"] in ("serious", "critical")]
    assert [(v["id"], node["html"], node["failureSummary"]) for v in serious for node in v["nodes"]] == [], page.url


@contextmanager
def serving(log, **variables):
    """A server with these environment variables. It has a `url`, and all that it prints goes to its `log`."""
    command = [Path(sys.executable).with_name("trail"), "serve", "--port", "0"]
    variables = (
        os.environ | {"TRAIL_EMBEDDING_MODEL": "off", "TRAIL_WEB_PROCESSES": "1", "TRAIL_WORKERS": "1"} | variables
    )
    with log.open("w") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file, env=variables)
    try:
        wait_until(lambda: "Serving on" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield SimpleNamespace(url=re.search(r"Serving on (http://[\d.:]+\d)", log.read_text())[1], log=log)
    finally:
        process.terminate()
        process.wait(PATIENCE)


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("TRAIL_REQUIRE_BROWSER") else pytest.skip)(NO_BROWSER)
    expect.set_options(timeout=PATIENCE * 250)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop in this thread
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="package")
def server(browser, database, tmp_path_factory):
    """It stops with this package, or its workers would take other tests' jobs."""
    with serving(tmp_path_factory.mktemp("server") / "log", TRAIL_ALLOWED_NETWORKS="127.0.0.1") as running:
        yield running


@pytest.fixture(autouse=True)
def sharing_jobs(monkeypatch):
    """The package's server may take a team's job first, so `Team.work` also waits for its workers."""
    from tests.team import Team  # It needs Django, which is not set up when this file is loaded.

    work = Team.work

    def work_and_wait(team):
        def is_done():
            work(team)
            return team.get("status/")["active_jobs"] == 0

        wait_until(is_done)

    monkeypatch.setattr(Team, "work", work_and_wait)


@pytest.fixture
def new_page(browser, server):
    """Opens pages, each with cookies of its own. An error left in a page's `errors` fails the test."""
    pages = []

    def open_page(**options):
        page = browser.new_context(**{"base_url": server.url, **options}).new_page()
        page.set_default_timeout(PATIENCE * 250)
        page.errors = []
        page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert [error for page in pages for error in page.errors] == []


@pytest.fixture
def page(new_page):
    """Signed out."""
    return new_page()


@pytest.fixture
def member(server, new_page, team):
    """Opens the team's wiki as a new member."""

    def sign_in(role="owner", **options):
        page = new_page(base_url=f"{server.url}/t/{team.slug}/", **options)
        cookies = team.browser(role).cookies.values()
        page.context.add_cookies([{"name": one.key, "value": one.value, "url": server.url} for one in cookies])
        page.goto("./")
        return page

    return sign_in
