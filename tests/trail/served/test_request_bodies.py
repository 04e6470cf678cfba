"""A body is acted on whole or not at all, however a client frames it."""

import gzip
import http.client
import json
import socket

import pytest

from tenants import actions
from tenants.models import Role


@pytest.fixture
def send(server, team):
    def send(body, **headers):
        client = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60)
        key = actions.create_key(team.owner, Role.ADMIN)
        usual = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        client.request("PATCH", "/api/v1/tenant/", body, usual | headers)
        if "Content-Length" in headers:
            client.sock.shutdown(socket.SHUT_WR)
        reply = client.getresponse()
        return reply.status, json.loads(reply.read())

    return send


def test_a_chunked_body_is_read_like_any_other(send):
    status, reply = send(iter([b'{"name": "Alder', b' Road"}']))
    assert (status, reply["name"]) == (200, "Alder Road")


FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.mark.parametrize(
    ("body", "headers", "status", "cause"),
    [
        (b"name=Alder", FORM | {"Content-Length": "15"}, 400, "cut short"),
        (b"a\r\nname=Alder\r\nzz\r\n", FORM | {"Transfer-Encoding": "chunked"}, 400, "malformed"),
        (gzip.compress(b"name=Alder", mtime=0), FORM | {"Content-Encoding": "gzip"}, 415, "Content-Encoding"),
        (b'{"name": "Alder"}', FORM, 400, "The body is JSON"),
        (b'{"name": "Alder"}', {"Content-Type": ""}, 415, "media type"),
    ],
    ids=["cut short", "bad chunk", "compressed", "JSON as a form", "no type"],
)
def test_a_body_that_cannot_be_read_as_meant_changes_nothing(send, team, body, headers, status, cause):
    refused, reply = send(body, **headers)
    assert (refused, cause in reply["detail"], team.get("tenant/")["name"]) == (status, True, team.slug)
