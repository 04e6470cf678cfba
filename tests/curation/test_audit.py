import csv
import io

import pytest
from django.test import Client

from tenants import actions
from tenants.models import Role, User
from tests.tenants.accounts.steps import invite, sign_in, sign_up, with_password
from tests.web.visitor import Visitor

LEAVE = "# Leave\n\nStaff get 25 days of leave a year."


def said(team, **filters):
    return [(entry["kind"], entry["action"]) for entry in team.all("audit/", **filters)]


def test_the_log_tells_who_changed_uploaded_and_decided_what(new_team):
    team, other = new_team("manual"), new_team()
    reader = actions.add_member(team.tenant, f"reader@{team.slug}.example.org", Role.READER)
    team.call("put", f"members/{reader.pk}/", role="editor")
    team.upload("leave.md", LEAVE)
    team.decide(team.pending()[0], "reject", reason="A draft")

    log = team.all("audit/")
    assert said(team)[:4] == [
        ("decision", "rejected"),
        ("source", "created"),
        ("membership", "changed"),
        ("membership", "created"),
    ]
    assert log[0]["details"].endswith("; A draft")
    assert (log[2]["subject"], log[2]["details"]) == (reader.user.email, "role: reader → editor")
    assert all(entry["actor"].startswith(f"{team.owner.user.email} (key trail_") for entry in log[:3])
    assert other.slug not in str(log)
    assert team.all("audit/", page_size=1) == log
    assert team.all("audit/", kind="membership", actor="COMMAND")[0] == log[3]
    assert team.all("audit/", since=log[2]["at"], until=log[0]["at"]) == log[1:3]
    assert "role: reader → editor" in Visitor(team).open("audit/", kind="membership", actor="", since="2020-01-01").text


def test_the_log_pages_through_decisions_of_one_instant(team):
    team.upload("fees.md", "# Fees\n\nParking costs $4 a day.\n\nThe gym is free for staff.")
    team.policy("manual")
    team.upload("fees.md", "# Fees\n\nParking costs $5 a day.\n\nLockers need a deposit of $20.")
    team.post(f"changesets/{team.pending()[0]['changeset']}/approve/")
    decisions = team.all("audit/", kind="decision", page_size=1)
    assert len({entry["details"] for entry in decisions}) == len(decisions) > 1
    assert len({entry["at"] for entry in decisions}) == 1


def test_the_exported_log_holds_no_formula(team):
    team.upload("=HYPERLINK(1);+2.md", "Staff get 25 days of leave a year.")
    rows = list(csv.DictReader(io.StringIO(team.send("get", "audit/export/").content.decode("utf-8-sig"))))
    assert len(rows) == len(team.all("audit/"))
    assert [row["subject"] for row in rows if row["kind"] == "source"] == ["'=HYPERLINK(1);'+2.md"]


def test_each_revision_is_credited_to_whoever_sent_it(team):
    editor = Visitor(team, Role.EDITOR)
    editor.upload({"leave.md": LEAVE})
    team.work()
    team.upload("leave.md", LEAVE.replace("25", "26"))
    revised, created = team.all("audit/", kind="source")
    assert (revised["action"], created["action"]) == ("revised", "created")
    assert "(key trail_" in revised["actor"] and created["actor"].startswith("editor-")


@pytest.mark.parametrize(
    ("path", "subject"),
    [
        ("tenant/export/", "the whole organisation"),
        ("vault/", "the vault"),
        ("audit/export/", "the audit log"),
        ("revisions/{revision}/original/", "an original file"),
    ],
)
def test_whatever_is_taken_out_is_in_the_log(team, path, subject):
    assert team.send("get", path.format(**team.upload("leave.md", LEAVE))).status_code == 200
    (entry,) = team.all("audit/", kind="export")
    assert entry["subject"] == subject and "(key trail_" in entry["actor"]


def test_a_keys_first_use_is_in_the_log_once(team):
    client = team.client_with(Role.READER)
    before = said(team, kind="api_key")
    for _ in range(2):
        client.get("/api/v1/me/")
    assert said(team, kind="api_key") == [("api_key", "first used"), *before]


def test_an_invitation_is_accepted_or_withdrawn_and_never_just_removed(team, mailoutbox):
    withdrawn = team.post("invitations/", email=f"no@{team.slug}.example.org", role="reader")
    team.send("delete", f"invitations/{withdrawn['id']}/")
    client, email = Client(), f"yes@{team.slug}.example.org"
    client.post(invite(team, mailoutbox, email), follow=True)
    sign_up(client, email)
    assert [action for _, action in said(team, kind="invitation")] == ["accepted", "created", "withdrawn", "created"]


def test_a_sign_in_is_in_the_log_with_how_it_was_made(team):
    sign_in(Client(), with_password(team.owner.user).email)
    (entry,) = team.all("audit/", kind="account")
    assert (entry["action"], entry["details"]) == ("signed in", "with a password")


def test_an_invitation_links_to_the_public_address_however_its_sender_came(team, mailoutbox, settings):
    settings.PUBLIC_URL = "https://wiki.example.org"
    team.post("invitations/", email="new@example.org", role="reader")
    assert "https://wiki.example.org/" in mailoutbox[-1].body


def test_the_operators_reading_of_a_tenant_is_in_its_log(team):
    team.upload("leave.md", LEAVE)
    operator = Client()
    operator.force_login(User.objects.create_superuser(f"operator@{team.slug}.example.org"))
    assert "Leave" in operator.get("/admin/wiki/page/", {"of": team.slug}, follow=True).text
    (entry,) = team.all("audit/", kind="operator")
    assert (entry["actor"], entry["action"]) == (f"operator@{team.slug}.example.org (operator)", "read")
