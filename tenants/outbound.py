"""The one guard for outbound HTTP.

An address is judged as the connection is made, and the connection goes to the address that was judged. So neither a
redirect nor a name that resolves differently the second time reaches a private network. A proxy would
hide where a connection goes, so one is used only for an address that the operator chose.
"""

import re
import socket
import ssl
import threading
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from queue import Empty, SimpleQueue
from typing import Any
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

import httpcore2
import httpx2
from django.conf import settings

from tenants.errors import Refusal

CONNECT_SECONDS = 10
MAX_REDIRECTS = 5
FRAMING_BYTES = 128 * 1024  # headers and chunk sizes, which travel beside the content
NAT64 = ip_network("64:ff9b::/96")
GLOBAL_UNICAST = ip_network("2000::/3")
# Reserved, though some versions of Python call them global: protocol assignments, 6to4, and Azure's host agent.
NOT_PUBLIC = [ip_network(network) for network in ("192.0.0.0/24", "192.88.99.0/24", "2002::/16", "168.63.129.16/32")]


class Barred(Refusal):
    """The guard does not let a request go there."""


class TooLarge(Refusal):
    """The response is larger than the caller's limit."""


class Unreachable(Refusal):
    """The other side failed, or was too slow."""


@dataclass(frozen=True)
class Fetched:
    url: str  # after redirects
    status: int
    headers: httpx2.Headers
    content: bytes


def fetch(url: str, *, max_bytes: int, seconds: float, headers: Mapping[str, str] | None = None) -> Fetched:
    """GET a URL. Any status is returned. `max_bytes` counts after decompression, and `seconds` covers all of it."""
    check_url(url)
    try:
        with (
            client(seconds=seconds, max_bytes=max_bytes) as http,
            http.stream("GET", url, headers=headers) as response,
        ):
            content = bytearray()
            for piece in response.iter_bytes():
                content += piece
                if len(content) > max_bytes:
                    raise _too_large(max_bytes)
            return Fetched(str(response.url), response.status_code, response.headers, bytes(content))
    except httpx2.TimeoutException as error:
        raise Unreachable(f"The server did not finish answering within {seconds:g} seconds.") from error
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise Unreachable(f"The request failed: {error}") from error


def client(*, seconds: float, max_bytes: int, operators_url: str | None = None) -> httpx2.Client:
    """For one exchange: its time and bytes count from now. The operator's own address may be private, or proxied."""
    guard = _Guard(time.monotonic() + seconds, max_bytes, trusted=bool(operators_url))
    proxy = _proxy_for(httpx2.URL(operators_url)) if operators_url else None
    transport = httpx2.HTTPTransport(verify=_tls())
    # The transport has no argument for this. A test fails if the attribute stops being the one that it uses.
    transport._pool = httpcore2.ConnectionPool(ssl_context=_tls(), proxy=proxy, network_backend=guard)
    return httpx2.Client(
        transport=transport,
        trust_env=False,
        follow_redirects=True,
        max_redirects=MAX_REDIRECTS,
        timeout=seconds,
        headers={"User-Agent": "Trail", "Accept-Encoding": "identity"},
        event_hooks={"response": [_drop_unwanted_body]},
    )


def check_url(url: str) -> None:
    """Refuse what is no web address. Where it leads is judged only on connecting."""
    try:
        parsed = httpx2.URL(url)
        is_web = parsed.scheme in ("http", "https") and bool(parsed.host) and 0 < (parsed.port or 80) < 2**16
    except (httpx2.InvalidURL, UnicodeError):
        is_web = False
    if not is_web:
        raise Barred("An address must start with https:// or http://, and name a host.")
    if parsed.userinfo:
        raise Barred("An address cannot hold a user name or a password.")


def is_allowed(address: str) -> bool:
    """Whether an IP address is public, or in a network that the operator has opened."""
    found = _unwrapped(ip_address(address))
    if any(found in network for network in settings.ALLOWED_NETWORKS):
        return True
    is_unicast = found in GLOBAL_UNICAST if found.version == 6 else not found.is_multicast
    return found.is_global and is_unicast and not any(found in network for network in NOT_PUBLIC)


def _proxy_for(url: httpx2.URL) -> httpcore2.Proxy | None:
    """By HTTPS_PROXY, HTTP_PROXY and NO_PROXY."""
    variables = getproxies_environment()
    if not (given := variables.get(url.scheme)):
        return None
    port = url.port or (443 if url.scheme == "https" else 80)
    is_named = proxy_bypass_environment(f"{url.host}:{port}", variables)
    if is_named or any(_is_within(url.host, entry.strip()) for entry in variables.get("no", "").split(",")):
        return None
    try:
        proxy = httpx2.Proxy(given if "://" in given else f"http://{given}")
    except (ValueError, httpx2.InvalidURL):
        proxy = None
    if not proxy or proxy.url.scheme not in ("http", "https"):
        raise Barred(f"This server's {url.scheme.upper()}_PROXY is not the address of an HTTP proxy.")
    if _is_loopback(url.host) and not _is_loopback(proxy.url.host):  # Another machine could not reach it.
        return None
    tls = _tls() if proxy.url.scheme == "https" else None
    return httpcore2.Proxy(str(proxy.url), auth=proxy.raw_auth, ssl_context=tls)


def _is_within(host: str, network: str) -> bool:
    with suppress(ValueError):  # Either may be a name.
        return ip_address(host) in ip_network(network, strict=False)
    return False


def _is_loopback(host: str) -> bool:
    return host == "localhost" or _is_within(host, "127.0.0.0/8") or _is_within(host, "::1")


def _resolve(host: str, port: int, seconds: float) -> list[str]:
    """In a thread, because the system's resolver takes no time limit."""
    answer: SimpleQueue[list[str]] = SimpleQueue()

    def ask() -> None:
        try:
            answer.put([str(found[0]) for *_, found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)])
        except (OSError, UnicodeError, OverflowError):
            answer.put([])

    threading.Thread(target=ask, daemon=True).start()
    try:
        addresses = answer.get(timeout=seconds)
    except Empty:
        raise httpcore2.ConnectTimeout(f"The name {host} was not resolved in time.") from None
    if not addresses:
        raise httpcore2.ConnectError(f"The name {host} could not be resolved.")
    return list(dict.fromkeys(addresses))


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    if isinstance(address, IPv4Address):
        return address
    return IPv4Address(address.packed[-4:]) if address in NAT64 else address.ipv4_mapped or address


def _drop_unwanted_body(response: httpx2.Response) -> None:
    """The client reads a redirect's body whole. Left compressed, it cannot outgrow the limit on bytes received."""
    if response.has_redirect_location:
        response.headers.pop("Content-Encoding", None)


def _too_large(max_bytes: int) -> TooLarge:
    return TooLarge(f"The response is larger than {max_bytes:,} bytes.")


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


class _Guard(httpcore2.SyncBackend):
    def __init__(self, deadline: float, max_bytes: int, trusted: bool) -> None:
        self.deadline, self.max_bytes, self.trusted, self.received = deadline, max_bytes, trusted, 0

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore2.NetworkStream:
        *others, last = addresses = _resolve(host, port, self.time_left(timeout))
        if not self.trusted and not all(map(is_allowed, addresses)):
            raise Barred(
                f"{host} is on a private network. Whoever runs this server can open it with TRAIL_ALLOWED_NETWORKS."
            )
        for address in others:
            try:
                return self._connect(address, port)
            except (httpcore2.ConnectError, httpcore2.ConnectTimeout):
                continue
        return self._connect(last, port)

    def _connect(self, address: str, port: int) -> httpcore2.NetworkStream:
        return _Metered(super().connect_tcp(address, port, self.time_left(CONNECT_SECONDS)), self)

    def time_left(self, timeout: float | None) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise httpcore2.ReadTimeout("The deadline has passed.")
        return min(left, timeout or left)


class _Metered(httpcore2.NetworkStream):
    """A client's own timeout starts afresh with each read, so a server that trickles would hold it for ever."""

    def __init__(self, stream: httpcore2.NetworkStream, guard: _Guard) -> None:
        self.stream, self.guard = stream, guard

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        piece = self.stream.read(max_bytes, self.guard.time_left(timeout))
        self.guard.received += len(piece)
        if self.guard.received > self.guard.max_bytes * 1.1 + FRAMING_BYTES:
            raise _too_large(self.guard.max_bytes)
        return piece

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self.stream.write(buffer, self.guard.time_left(timeout))

    def close(self) -> None:
        self.stream.close()

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore2.NetworkStream:
        return _Metered(self.stream.start_tls(ssl_context, server_hostname, self.guard.time_left(timeout)), self.guard)

    def get_extra_info(self, info: str) -> Any:
        return self.stream.get_extra_info(info)


def retry_after(headers: httpx2.Headers, *, longest: float) -> float | None:
    """The seconds that a server asks for, as a number or by a date. None if it asks for none."""
    given = headers.get("Retry-After", "").strip()
    try:
        is_a_number = re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", given)
        seconds = float(given) if is_a_number else parsedate_to_datetime(given).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None
    return min(max(seconds, 0), longest)
