import hashlib
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from tenants import actions
from tenants.errors import Refusal
from tenants.models import ApiKey, Role
from tests.tenants.test_schema import CONTROL_TABLES, rows
from tests.web.visitor import Visitor


def get_with(authorization, path="pages/"):
    return Client().get(f"/api/v1/{path}", headers={"Authorization": authorization} if authorization else {})


def test_a_key_is_stored_only_as_its_hash(team):
    key = actions.create_key(team.owner, Role.READER)
    assert get_with(f"Bearer {key}").status_code == 200
    stored = ApiKey.objects.get(digest=hashlib.sha256(key.encode()).hexdigest())
    assert stored.prefix == key[:12]
    for table in CONTROL_TABLES:
        assert rows(f"SELECT count(*) FROM {table} AS row WHERE strpos(row::text, %s) > 0", key[12:]) == [(0,)]


@pytest.mark.parametrize("form", ["", "Bearer", "Bearer {key}x", "Bearer {digest}", "Basic {key}", "{key}", "Bearer é"])
def test_anything_but_the_key_itself_is_unauthorised(team, form):
    key = actions.create_key(team.owner, Role.ADMIN)
    response = get_with(form.format(key=key, digest=actions.key_digest(key)))
    assert (response.status_code, response["WWW-Authenticate"], list(response.json())) == (401, "Bearer", ["detail"])


def test_a_browsers_session_is_no_key(team):
    assert team.browser().get("/api/v1/pages/").status_code == 401


def test_a_key_follows_its_holder_down_and_out(team):
    member = actions.add_member(team.tenant, f"editor@{team.slug}.example.org", Role.EDITOR)
    bearer = f"Bearer {actions.create_key(member, Role.EDITOR)}"
    assert get_with(bearer, "status/").status_code == 200
    member.role = Role.READER
    member.save()
    assert (get_with(bearer, "status/").status_code, get_with(bearer).status_code) == (403, 200)
    member.delete()
    assert get_with(bearer).status_code == 401


def test_a_deactivated_users_key_is_unauthorised(team):
    team.owner.user.is_active = False
    team.owner.user.save()
    assert team.send("get", "pages/").status_code == 401


def test_a_key_cannot_outrank_its_holder(team):
    member = actions.add_member(team.tenant, f"reader@{team.slug}.example.org", Role.READER)
    with pytest.raises(Refusal, match="reader role cannot hold a key with the editor role"):
        actions.create_key(member, Role.EDITOR)


def test_a_key_is_shown_once_records_its_use_and_can_be_revoked(team):
    made = team.post("keys/", name="Intranet", role="reader")
    assert made["last_used_at"] is None
    assert get_with(f"Bearer {made['key']}", "me/").json()["role"] == "reader"
    (listed,) = team.all("keys/", role="reader")
    assert listed["last_used_at"] and made["key"] not in str(listed)
    team.send("delete", f"keys/{made['id']}/")
    assert get_with(f"Bearer {made['key']}").json() == {"detail": "This API key is revoked."}


def test_a_key_expires_and_cannot_make_one_that_outlives_it(team):
    soon = timezone.now() + timedelta(hours=1)
    parent = team.post("keys/", role="admin", expires_at=soon.isoformat())
    team.client = Client(headers={"Authorization": f"Bearer {parent['key']}"})
    assert team.post("keys/", role="admin")["expires_at"] == parent["expires_at"]
    assert team.send("post", "keys/", role="admin", expires_at="2020-01-01T00:00:00Z").status_code == 400
    ApiKey.objects.filter(pk=parent["id"]).update(expires_at=timezone.now())
    assert team.send("get", "pages/").json() == {"detail": "This API key is expired."}


def test_a_member_who_is_no_admin_sees_and_revokes_only_their_own_keys(team):
    editor, admins = Visitor(team, Role.EDITOR), team.tenant.keys.get()
    screen = editor.open("keys/").press("Create key", name="Script", role="editor")
    (key,) = screen.texts("secret")
    assert admins.prefix not in screen.text and key not in editor.open("keys/").text
    assert editor.client.post(f"/t/{team.slug}/keys/{admins.pk}/revoke/").status_code == 404
    assert get_with(f"Bearer {key}").status_code == 200
    editor.open("keys/").follow("Revoke…").press("Revoke")
    assert get_with(f"Bearer {key}").status_code == 401
