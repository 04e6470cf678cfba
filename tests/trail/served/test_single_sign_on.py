"""OpenID Connect, between a real server and a small identity provider on this machine."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx2
import pytest

from tenants.models import User
from tests.browser.conftest import serving


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        url, here = urlsplit(self.path), f"http://127.0.0.1:{self.server.server_port}"
        if url.path == "/authorization":
            asked = dict(parse_qsl(url.query))
            self.send_response(302)
            self.send_header("Location", f"{asked['redirect_uri']}?{urlencode({'code': 'c', 'state': asked['state']})}")
            return self.end_headers()
        endpoints = {f"{name}_endpoint": f"{here}/{name}" for name in ("authorization", "token", "userinfo")}
        return self.answer(self.server.person if url.path == "/userinfo" else {"issuer": here, **endpoints})

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.answer({"access_token": "token"} if sent.get("code_verifier") else {"error": "no PKCE"})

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
        "TRAIL_SIGN_UP": "closed",
        "no_proxy": "127.0.0.1",
    }

    def sign_in(email, verified):
        provider.person = {"sub": email, "email": email, "email_verified": verified}
        with httpx2.Client(base_url=server.url, follow_redirects=True, timeout=120, trust_env=False) as browser:
            link = re.search(r'href="([^"]+)">Continue with Single sign-on', browser.get("/").text)[1]
            form = browser.get(link.replace("&amp;", "&"))
            return browser.post(form.url, data={"csrfmiddlewaretoken": browser.cookies["csrftoken"]})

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
