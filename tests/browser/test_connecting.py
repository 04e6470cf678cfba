import os
import subprocess
import sys
from ipaddress import ip_network
from pathlib import Path

from playwright.sync_api import expect

from tenants import actions
from tenants.models import Role
from tests.browser.conftest import PATIENCE, assert_accessible
from tests.connections.repository import Repository
from tests.llm.loopback import serving


def test_an_admin_tests_a_connection_and_watches_its_first_sync(team, member, tmp_path, settings):
    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]  # This process may take the job.
    team.group("Board")
    team.upload("gym.md", "The gym is free.")
    repository = Repository(tmp_path / "handbook")
    repository.commit({"lunch.md": "# Lunch\n\nLunch is at noon.", "gym.md": "The gym is shut."})
    page = member()
    with serving(repository.respond) as url:
        page.goto("sources/connections/new/")
        page.get_by_label("Address of the repository").fill(f"{url}/.git")
        page.get_by_role("button", name="Test").click()
        expect(page.locator("#trial")).to_contain_text("It has 2 files to read")
        assert_accessible(page)
        page.get_by_label("Everyone in").check()
        page.get_by_role("button", name="Connect", exact=True).click()
        expect(page.get_by_role("heading", name="Settings")).to_be_visible()
        team.work()
        expect(page.locator("#left-out")).to_contain_text("gym.md")
        assert_accessible(page)
        team.send("delete", f"connections/{team.all('connections/')[0]['id']}/")


def test_a_folder_is_sent_from_a_machine_that_has_no_database(team, server, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (folder / "gym.md").write_text("The gym is free.")
    key, home = actions.create_key(team.owner, Role.EDITOR), tmp_path / "home"
    variables = {"PATH": os.environ["PATH"], "TRAIL_API_KEY": key, "TRAIL_HOME": str(home)}
    command = [Path(sys.executable).with_name("trail"), "sync", folder, "--url", server.url]
    done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, done.stdout) == (0, "New: gym.md\n1 new.\n"), done.stderr
    team.work()
    assert team.quotes() == ["The gym is free."] and not home.exists()
