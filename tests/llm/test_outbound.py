"""Addresses are only classified here. The only servers that are contacted are those that a test starts."""

import gzip
import socket
import time
from ipaddress import ip_network

import pytest

from tenants import outbound
from tests.llm.loopback import serving

PRIVATE = """
    127.0.0.1 127.8.9.10 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 100.100.100.200 192.0.0.192
    168.63.129.16 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00:ec2::254 fec0::1 ff0e::1
    ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1:: 2001::1
""".split()


@pytest.fixture
def one_address_is_open(settings):
    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]


def fetch(url, max_bytes=1000, seconds=20):
    return outbound.fetch(url, max_bytes=max_bytes, seconds=seconds)


def sending(content, seen=None, status=200, **headers):
    def respond(request):
        (seen if seen is not None else []).append(request.path)
        request.begin(status, **headers)
        request.wfile.write(content)

    return respond


@pytest.mark.parametrize("address", PRIVATE)
def test_an_address_that_is_not_public_is_refused(address):
    assert not outbound.is_allowed(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "::ffff:8.8.8.8", "64:ff9b::8.8.8.8"])
def test_a_public_address_is_allowed(address):
    assert outbound.is_allowed(address)


def test_the_operator_opens_one_network_and_no_other(settings):
    settings.ALLOWED_NETWORKS = [ip_network("10.1.0.0/16")]
    assert [outbound.is_allowed(a) for a in ("10.1.2.3", "::ffff:10.1.2.3", "10.2.0.1")] == [True, True, False]


@pytest.mark.parametrize("url", ["file:///x", "ftp://host/", "http://", "host/x", "http://a:b@host/", "http://h:99999"])
def test_only_web_addresses_pass(url):
    with pytest.raises(outbound.Barred):
        outbound.check_url(url)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])
def test_no_spelling_of_loopback_is_connected_to(host):
    seen = []
    with serving(sending(b"secret", seen)) as url, pytest.raises(outbound.Barred, match="private network"):
        fetch(url.replace("127.0.0.1", host))
    assert seen == []


def test_a_redirect_is_followed_only_to_an_open_address(one_address_is_open):
    seen = []
    with serving(sending(b"open")) as allowed, serving(sending(b"secret", seen), "127.0.0.2") as closed:
        with serving(sending(b"", status=302, Location=f"{allowed}/there")) as url:
            assert (fetch(url).content, fetch(url).url) == (b"open", f"{allowed}/there")
        with serving(sending(b"", status=302, Location=closed)) as url, pytest.raises(outbound.Barred):
            fetch(url)
    assert seen == []


def test_a_name_is_resolved_once_so_a_second_answer_cannot_be_slipped_in(one_address_is_open, monkeypatch):
    answers, resolve = ["127.0.0.1", "127.0.0.2"], socket.getaddrinfo

    def rebinding(host, *arguments, **options):
        return resolve(answers.pop(0) if host == "shifty.test" else host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", rebinding)
    with serving(sending(b"open")) as url:
        assert fetch(url.replace("127.0.0.1", "shifty.test")).content == b"open"
    assert answers == ["127.0.0.2"]


def test_endless_redirects_end(one_address_is_open):
    with serving(sending(b"", status=302, Location="/")) as url, pytest.raises(outbound.Unreachable):
        fetch(url)


@pytest.mark.parametrize(
    "respond",
    [
        sending(b"x" * 1001),
        sending(gzip.compress(b"x" * 500_000), Content_Encoding="gzip"),
        sending(b"x" * 500_000, status=302, Location="/"),
    ],
)
def test_a_response_past_the_limit_is_refused(one_address_is_open, respond):
    with serving(respond) as url, pytest.raises(outbound.TooLarge):
        fetch(url)


def test_a_server_that_trickles_meets_the_deadline(one_address_is_open):
    def trickle(request):
        request.begin()
        while True:
            request.wfile.write(b"x")
            time.sleep(0.02)

    with serving(trickle) as url, pytest.raises(outbound.Unreachable, match="did not finish"):
        fetch(url, seconds=0.3)
