"""OpenID Connect, between a real server and a small identity provider on this machine."""

import json
import re
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx2
import jwt
import pytest
from allauth.socialaccount.models import SocialAccount

from tenants import actions
from tenants.models import Role, User
from tests.browser.conftest import serving
from tests.tenants.accounts.steps import with_password


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        url, here = urlsplit(self.path), f"http://127.0.0.1:{self.server.server_port}"
        if self.server.is_down:
            return self.send_error(503)
        if url.path == "/authorization":
            asked = dict(parse_qsl(url.query))
            self.send_response(302)
            self.send_header("Location", f"{asked['redirect_uri']}?{urlencode({'code': 'c', 'state': asked['state']})}")
            return self.end_headers()
        endpoints = {f"{name}_endpoint": f"{here}/{name}" for name in ("authorization", "token", "userinfo")}
        return self.answer(
            self.server.person if url.path == "/userinfo" else {"issuer": here, "jwks_uri": "", **endpoints}
        )

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        claims = {"iss": f"http://127.0.0.1:{self.server.server_port}", "aud": "trail", "exp": time.time() + 600}
        id_token = jwt.encode(claims | self.server.person | self.server.in_token_only, "k" * 32)
        self.answer(
            {"access_token": "token", "id_token": id_token} if sent.get("code_verifier") else {"error": "no PKCE"}
        )

    def answer(self, body):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def sign_in_as(database, tmp_path_factory):
    provider = ThreadingHTTPServer(("127.0.0.1", 0), Provider)
    threading.Thread(target=provider.serve_forever, daemon=True).start()
    variables = {
        "TRAIL_OIDC_ISSUER": f"http://127.0.0.1:{provider.server_port}",
        "TRAIL_OIDC_CLIENT_ID": "trail",
        "TRAIL_OIDC_CLIENT_SECRET": "secret",
        "TRAIL_OIDC_DOMAINS": "clinic.example",
        "no_proxy": "127.0.0.1",
    }

    def sign_in(email, verified=None, is_down=False, then=None, **in_token_only):
        told = {"sub": email or in_token_only["preferred_username"], "email": email, "email_verified": verified}
        provider.person = {claim: value for claim, value in told.items() if value is not None}
        provider.in_token_only, provider.is_down = in_token_only, is_down
        with httpx2.Client(base_url=server.url, follow_redirects=True, timeout=120, trust_env=False) as browser:
            link = re.search(r'href="([^"]+)">Continue with Single sign-on', browser.get("/").text)[1]
            form = browser.get(link.replace("&amp;", "&"))
            arrived = browser.post(form.url, data={"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
            return then(browser) if then else arrived

    with serving(tmp_path_factory.mktemp("server") / "log", **variables) as server:
        yield sign_in
    provider.shutdown()


def test_a_member_signs_in_by_an_address_that_the_provider_has_verified(sign_in_as, team):
    assert sign_in_as(team.owner.user.email, verified=True).url.path == f"/t/{team.slug}/"


def test_an_unverified_address_signs_nobody_in(sign_in_as, team):
    assert "Sign-up is closed" in sign_in_as(team.owner.user.email, verified=False).text


def test_a_stranger_gets_no_account_while_sign_up_is_closed(sign_in_as):
    assert "Sign-up is closed" in sign_in_as("stranger@example.org", verified=True).text
    assert not User.objects.filter(email="stranger@example.org").exists()


@pytest.mark.parametrize("has_mailbox", [True, False])
def test_entra_id_signs_in_the_members_of_a_named_domain(sign_in_as, team, has_mailbox):
    email = actions.add_member(team.tenant, f"{secrets.token_hex(4)}@clinic.example", Role.READER).user.email
    arrived = sign_in_as(email if has_mailbox else None, tid="0a1b", preferred_username=email)
    assert arrived.url.path == f"/t/{team.slug}/"


def test_entra_id_signs_in_neither_a_guest_nor_another_domain(sign_in_as, team):
    email = actions.add_member(team.tenant, f"{secrets.token_hex(4)}@clinic.example", Role.READER).user.email
    for refused in (sign_in_as(email, tid="0a1b", idp="live.com"), sign_in_as(team.owner.user.email, tid="0a1b")):
        assert "TRAIL_OIDC_DOMAINS" in refused.text


def test_single_sign_on_ends_the_password_and_cannot_be_disconnected(sign_in_as, team):
    user = with_password(team.owner.user)

    def disconnect(browser):
        form = {"account": user.socialaccount_set.get().pk, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        assert not User.objects.get(pk=user.pk).has_usable_password()
        return browser.post("/accounts/3rdparty/", data=form)

    assert "cannot go back to a password" in sign_in_as(user.email, verified=True, then=disconnect).text
    assert SocialAccount.objects.filter(user=user).exists()


def test_a_provider_that_is_down_is_an_outage(sign_in_as, team):
    refused = sign_in_as(team.owner.user.email, verified=True, is_down=True)
    assert refused.status_code == 503 and "could not be reached" in refused.text
