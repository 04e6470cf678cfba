"""What a released version stored opens whole. Each folder here holds a backup and an export that one made."""

import json
import re
import time
from pathlib import Path

import httpx2
import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.test import Client

from tenants import actions, jobs
from tenants.models import Role
from tenants.scope import tenant_scope
from tests.databases import outside_database
from tests.trail.test_end_to_end import Installation, wait_until
from trail.transfer.importing import import_tenant
from wiki.models import Evidence
from wiki.verify import problems

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))
COMPARING = "Compare "  # An amendment in it changes a rule that the release did not see it conflict with.
COMPARED_AGAIN = []
VACCINE = {"question": "How long may vaccine stay in a transport cool box?"}


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def expected(release):
    return json.loads((release / "expected.json").read_text())


def listed(client, path):
    rows, page = [], {"next": f"/api/v1/{path}"}
    while page["next"]:
        rows += (page := client.get(page["next"]).json())["results"]
    return rows


def check_whole(client, expected):
    claims = listed(client, "claims/")
    assert [[c["anchor"], c["text"], [each["quote"] for each in c["citations"]]] for c in claims] == expected["claims"]
    assert [[page["slug"], page["title"]] for page in listed(client, "pages/")] == expected["pages"]
    every = listed(client, "candidates/")
    comparing = [c for c in every if c["summary"].startswith(COMPARING)]
    assert [(c["status"], c["summary"]) for c in comparing] == COMPARED_AGAIN
    *candidates, placing = (c for c in every if c not in comparing)
    assert [[c["kind"], c["status"], c["summary"]] for c in candidates] == expected["candidates"]
    assert placing["status"] == "pending" and placing["summary"].startswith("Put earlier corrections")
    (item,) = client.get(f"/api/v1/candidates/{placing['id']}/").json()["items"]
    assert "within 75 days" in item["old"]["text"]
    assert [event["markdown"] for event in listed(client, "feed/")] == expected["events"]


def check_it_lives_on(client, work):
    """The changeset that waited can be approved, and the rejection and the correction hold."""
    assert "6 hours" not in client.post("/api/v1/ask/", data=VACCINE).json()["answer"]
    while waiting := listed(client, "candidates/?status=pending"):
        assert client.post(f"/api/v1/candidates/{waiting[0]['id']}/approve/").status_code == 200
        work()
    assert "6 hours" in client.post("/api/v1/ask/", data=VACCINE).json()["answer"]
    texts = " ".join(claim["text"] for claim in listed(client, "claims/"))
    assert "within 75 days" in texts and "within 60 days of the journey" not in texts
    assert "18 parking spaces" not in texts


def test_an_export_opens_whole(database, release, expected):
    tenant = import_tenant(release / "export.zip", slug=f"from-{release.name}")
    key = actions.create_key(tenant.memberships.get(), Role.ADMIN)
    client = Client(headers={"Authorization": f"Bearer {key}"})

    def work():
        while jobs.run_next(tenant.pk):
            pass

    work()
    check_whole(client, expected)
    check_it_lives_on(client, work)
    with tenant_scope(tenant.pk):
        (correction,) = Evidence.objects.filter(wording__quote__contains="within 75 days", closed_at=None)
        assert "within 60 days" in correction.stands_for.wording.quote
        assert list(problems()) == []


def sign_in(url, owner, code):
    """The page that a person ends on."""
    with httpx2.Client(base_url=url, trust_env=False, follow_redirects=True, timeout=120) as browser:
        page = browser.get("/sign-in/")
        for fields in ({"login": owner["email"], "password": owner["password"]}, {"code": code()}):
            page = browser.post(page.url, data=fields | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        return page.url.path


@pytest.mark.slow
def test_a_backup_opens_whole(database, release, expected, tmp_path):
    owner = expected["owner"]
    with outside_database(vector_schema="extensions") as outside:
        trail = Installation(tmp_path, DATABASE_URL=outside.url)
        restored = trail.run("restore", release / "backup.tar")
        assert (restored.returncode, "secret key" in restored.stdout) == (0, False), restored.stdout + restored.stderr
        stored = outside.superuser.execute("SELECT data::text FROM mfa_authenticator").fetchall()
        assert len(stored) == 2 and owner["totp"] not in str(stored)

        with trail.serving("serve") as (_, printed):
            url = re.search(r"Serving on (http://[\d.:]+\d)", printed)[1]
            headers = {"Authorization": f"Bearer {expected['api_key']}"}
            client = httpx2.Client(base_url=url, headers=headers, trust_env=False, timeout=120)

            def work():
                wait_until(lambda: not client.get("/api/v1/status/").json()["active_jobs"])

            work()
            check_whole(client, expected)
            check_it_lives_on(client, work)
            for code in (
                lambda: format_hotp_value(hotp_value(owner["totp"], int(time.time()) // 30)),
                lambda: owner["recovery_code"],
            ):
                assert sign_in(url, owner, code).startswith("/t/larkfield/")
        rebuilt = trail.run("rebuild", "--tenant", "larkfield")
        # Reading again gives claims the conditions that their headings set. The server may have proposed some already.
        waiting = outside.superuser.execute(
            "SELECT summary FROM curation_candidate WHERE status = 'pending'"
        ).fetchall()
        assert rebuilt.stdout.startswith(f"Rebuilt. Waiting for review: {len(waiting)} candidate"), rebuilt.stderr
        assert all(text.startswith(("Changed context", "Changed condition", COMPARING)) for (text,) in waiting), waiting
        verified = trail.run("verify", "--tenant", "larkfield")
        assert (verified.returncode, "Due" in verified.stdout) == (0, False)
