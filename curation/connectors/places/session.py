"""One sync's requests to a service. All pass the outbound guard, and no error repeats a credential."""

import json
import time
from base64 import b64encode
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from typing import IO, Any
from urllib.parse import urlencode

import httpx2
import regex

from curation.connectors.places.base import Interrupted, Json, OutOfTime, Unavailable
from sources.limits import MAX_FILE_BYTES
from tenants import outbound
from tenants.errors import Refusal

REQUEST_SECONDS = 120
WAITS = (1.0, 4.0)  # seconds before a request is sent again, unless the service says how long
LONGEST_WAIT = 30  # A service that asks for more gets it from the schedule, so that no worker sleeps.
LONGEST_PAUSE = 24 * 3600  # that the schedule grants
BUSY = (429, 500, 502, 503, 504)
GONE = (404, 410)
RATE_LIMITS = ("rateLimitExceeded", "userRateLimitExceeded", "dailyLimitExceeded")  # Google sends these with a 403
NOT_UNDERSTOOD = "The service's reply was empty, cut short or not what its API describes."
REFUSED = "The service refused the credentials. They may have expired"


@dataclass(frozen=True)
class Reply:
    url: str  # after redirects
    status: int
    headers: httpx2.Headers
    body: IO[bytes]

    @property
    def content(self) -> bytes:
        self.body.seek(0)
        return self.body.read()

    def json(self) -> Json:
        with suppress(ValueError, RecursionError):
            if isinstance(found := json.loads(self.content), dict):
                return found
        raise Interrupted(NOT_UNDERSTOOD)

    @property
    def code(self) -> str:
        """The service's name for an error. Its sentences are never shown, since they may quote the request."""
        with suppress(Interrupted, LookupError, TypeError, AttributeError):
            error = self.json()["error"]
            code = error if isinstance(error, str) else error.get("errors", [{}])[0].get("reason") or error["code"]
            return code if regex.fullmatch(r"[A-Za-z_]{1,40}", code) else ""
        return ""

    @property
    def told(self) -> str:
        return f"status {self.status}" + (f", {self.code}" if self.code else "")


class Session:
    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self.has_answered = False
        self._home: httpx2.URL | None = None
        self._sign_in: Callable[[], str] = str
        self._authorization = ""

    def authorise(self, url: str, sign_in: Callable[[], str]) -> None:
        """`sign_in` gives the Authorization header. It is sent to this address's server, and to no other."""
        self._home, self._sign_in = httpx2.URL(url), sign_in

    def token(self, url: str, **form: str) -> str:
        """The header for an OAuth 2.0 access token."""
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        reply = self._patiently(url, headers, urlencode(form).encode(), BytesIO(), MAX_FILE_BYTES)
        if reply.status != 200:
            raise Interrupted(f"{REFUSED} ({reply.told}).")
        if not regex.fullmatch(r"[!-~]+", token := reply.json()["access_token"]):
            raise Interrupted(NOT_UNDERSTOOD)
        return f"Bearer {token}"

    def json(self, url: str, headers: Mapping[str, str] | None = None, **query: str | int) -> Json:
        return self.expect(self.send(with_query(url, **query), headers)).json()

    def json_unless_gone(self, url: str, **query: str | int) -> Json | None:
        reply = self.send(with_query(url, **query))
        return None if reply.status in GONE else self.expect(reply).json()

    def file(self, url: str, **query: str | int) -> bytes:
        reply = self.send(with_query(url, **query))
        if reply.status != 200:
            raise Refusal(f"The service did not hand it over ({reply.told}).")
        if not reply.content:
            raise Refusal("The service sent an empty file.")
        return reply.content

    def expect(self, reply: Reply, statuses: Collection[int] = (200,)) -> Reply:
        if reply.status in statuses:
            return reply
        if reply.status == 401:
            raise Interrupted(f"The service asks for credentials ({reply.told}).")
        if reply.status in (403, *GONE):
            raise Interrupted(f"It was not found, or this account may not read it ({reply.told}).")
        raise Interrupted(f"The service answered with {reply.told}.")

    def send(
        self,
        url: str,
        headers: Mapping[str, str] | None = None,
        *,
        content: bytes | None = None,
        into: IO[bytes] | None = None,
        max_bytes: int = MAX_FILE_BYTES,
    ) -> Reply:
        """With `content` it is a POST. Returns any status but that of a busy service or of refused credentials."""
        outbound.check_url(url)
        body = into or BytesIO()
        if not self._home or not is_same_server(httpx2.URL(url), self._home):
            return self._patiently(url, headers or {}, content, body, max_bytes)
        for _ in range(2):  # An access token may run out in the middle of a sync.
            self._authorization = self._authorization or self._sign_in()
            signed = {**(headers or {}), "Authorization": self._authorization}
            if (reply := self._patiently(url, signed, content, body, max_bytes)).status != 401:
                return reply
            self._authorization = ""
        raise Interrupted(f"{REFUSED} ({reply.told}).")

    def check_time(self) -> None:
        if time.monotonic() >= self.deadline:
            raise OutOfTime("The service did not finish answering in the time that a sync has.")

    def _patiently(
        self, url: str, headers: Mapping[str, str], content: bytes | None, body: IO[bytes], max_bytes: int
    ) -> Reply:
        waits = iter(WAITS)
        while True:
            reply = self._exchange(url, headers, content, body, max_bytes)
            is_limited = reply.status == 429 or (reply.status == 403 and reply.code in RATE_LIMITS)
            if not is_limited and reply.status not in BUSY:
                self.has_answered = self.has_answered or reply.status == 200
                return reply
            asked, usual = outbound.retry_after(reply.headers, longest=LONGEST_PAUSE) or 0, next(waits, None)
            if usual is None or asked > min(LONGEST_WAIT, self.deadline - time.monotonic()):
                cause = "The service is limiting Trail's requests" if is_limited else "The service is failing"
                raise (Interrupted if is_limited or asked else Unavailable)(f"{cause} ({reply.told}).", wait=asked)
            time.sleep(max(asked, usual))

    def _exchange(
        self, url: str, headers: Mapping[str, str], content: bytes | None, body: IO[bytes], max_bytes: int
    ) -> Reply:
        self.check_time()
        left = self.deadline - time.monotonic()
        seconds = min(left, REQUEST_SECONDS) if max_bytes <= MAX_FILE_BYTES else left
        body.seek(0)
        body.truncate()
        try:
            with (
                outbound.client(seconds=seconds, max_bytes=max_bytes) as http,
                http.stream("GET" if content is None else "POST", url, headers=headers, content=content) as response,
            ):
                for piece in response.iter_bytes():
                    body.write(piece)
                    if body.tell() > max_bytes:
                        raise outbound.TooLarge(f"The response is larger than {max_bytes:,} bytes.")
                return Reply(str(response.url), response.status_code, response.headers, body)
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            self.check_time()
            # The library's own message may quote a header.
            raise Unavailable(f"{httpx2.URL(url).host} could not be reached ({type(error).__name__}).") from None


def with_query(url: str, **query: Any) -> str:
    return f"{url}?{urlencode(query)}" if query else url


def basic(account: str, secret: str) -> str:
    return f"Basic {b64encode(f'{account}:{secret}'.encode()).decode()}"


def is_same_server(one: httpx2.URL, other: httpx2.URL) -> bool:
    return (one.scheme, one.host, one.port) == (other.scheme, other.host, other.port)
