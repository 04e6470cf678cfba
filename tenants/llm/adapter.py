"""One exchange with an OpenAI-compatible endpoint. It touches no database, so it can run in any thread.

The SDK takes over a second to import, so nothing imports this module until a model is called.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2
import openai
from django.conf import settings
from django.utils import timezone

from tenants import outbound
from tenants.llm.faults import Cause, Fault
from tenants.llm.requests import Request, tokens_in
from tenants.llm.setup import Model

MAX_REPLY_BYTES = 8_000_000  # a stream spends some 250 on each token
MAX_TOKENS_COUNTED = 10_000_000
ROOM_TO_THINK = 4000
LONGEST_WAIT = 24 * 3600
CHARACTERS_PER_TOKEN_AT_MOST = 8  # no tokeniser does better, so a lower count means that part was never read
# The SDK adds the operator's organisation, project and custom headers from the environment.
HEADERS_FOR_TENANTS = {"host", "accept", "accept-encoding", "content-type", "content-length"}
THINKING = re.compile(r"\A.*</think(?:ing)?>|\A\s*<think(?:ing)?>.*", re.DOTALL)
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
TOO_LONG = re.compile(r"context.{0,30}(?:length|size|window)|too (?:long|large|many tokens)|maximum.{0,20}length")
FILTERED = re.compile(r"content.?(?:filter|policy|management)|moderation")
# What a server's complaint names, and the ways around it in the order to try them.
CONCESSIONS = {
    "max_tokens": ["max_completion_tokens"],
    "temperature": ["no temperature"],
    "stream_options": ["no stream options"],
    "response_format|json_schema|json_object|schema": ["any json", "no format"],
}

_dialects: dict[tuple[int, str, str], set[str]] = {}  # what each endpoint's model has turned out to need


@dataclass
class Exchange:
    """What has been received so far. It is filled in as the reply comes, so a failed call is still paid for."""

    model: Model
    request: Request[Any]
    raw: str = ""
    finish: str = ""
    counts: tuple[int, int] | None = None
    was_served: bool = False
    has_thought: bool = False

    @property
    def text(self) -> str:
        return UNSTORABLE.sub("", THINKING.sub("", self.raw)).lstrip()

    @property
    def tokens(self) -> tuple[int, int]:
        return self.counts or ((self.request.tokens, tokens_in(self.text)) if self.was_served else (0, 0))

    @property
    def dialect(self) -> set[str]:
        return _dialects.setdefault((self.model.tenant_id, self.model.base_url, self.model.name), set())

    def complete(self) -> str:
        with self._connected() as client:
            self._take(self._create(client), "message")
        return self._checked()

    def stream(self, *, silence: float) -> Iterator[str]:
        """Yields all of the text so far, each time that there is more."""
        with self._connected() as client, self._create(client, stream=True, timeout=silence) as chunks:
            for chunk in chunks:
                self._take(chunk, "delta")
                yield self.text
        if not self.finish:
            raise Fault(Cause.STALLED)
        self._checked()

    @contextmanager
    def _connected(self) -> Iterator[openai.OpenAI]:
        model, key = self.model, self.model.key()
        http = outbound.client(seconds=settings.MODEL_TIMEOUT, max_bytes=MAX_REPLY_BYTES, trusted=model.is_operators)
        http.follow_redirects = False  # the prompt and the key go only where the admin said
        http.event_hooks["response"].append(_refuse_compression)
        if not model.is_operators:
            http.event_hooks["request"].append(lambda request: _keep_own_headers(request, key))
        try:
            with openai.OpenAI(
                api_key=key or "none",
                base_url=model.base_url,
                http_client=http,
                max_retries=0,
                timeout=settings.MODEL_TIMEOUT,
            ) as client:
                yield client
        except Fault:
            raise
        except Exception as error:  # the SDK does not check a reply's shape, so a strange one can raise anything
            fault = _fault_of(error)
            fault.detail = fault.detail.replace(key, "…") if key else fault.detail
            self.was_served |= fault.cause == Cause.STALLED
            raise fault from None

    def _create(self, client: openai.OpenAI, **options: Any) -> Any:
        while True:
            conceded = set(self.dialect)
            try:
                return client.chat.completions.create(**self._parameters(conceded, options))
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                complaint = str(error).lower()
                ways = [way for named, ways in CONCESSIONS.items() if re.search(named, complaint) for way in ways]
                if TOO_LONG.search(complaint) or not (untried := [way for way in ways if way not in conceded]):
                    raise
                self.dialect.add(untried[0])

    def _parameters(self, dialect: set[str], options: dict[str, Any]) -> dict[str, Any]:
        request, prompt = self.request, self.request.prompt
        messages = [{"role": "system", "content": prompt.text}, {"role": "user", "content": request.message}]
        limit = "max_completion_tokens" if "max_completion_tokens" in dialect else "max_tokens"
        thinks = bool(dialect & {"thinks", "max_completion_tokens"})
        parameters = {"model": self.model.name, "messages": messages, **options}
        parameters[limit] = request.max_tokens + ROOM_TO_THINK * thinks
        if "no temperature" not in dialect:
            parameters["temperature"] = 0
        if options.get("stream") and "no stream options" not in dialect:
            parameters["stream_options"] = {"include_usage": True}
        if httpx2.URL(self.model.base_url).host == "api.openai.com":
            parameters["store"] = False
        if prompt.schema and "no format" not in dialect:
            is_strict = set(prompt.schema["required"]) == set(prompt.schema["properties"])
            schema = {"name": prompt.purpose.value, "schema": prompt.schema, "strict": is_strict}
            exact = {"type": "json_schema", "json_schema": schema}
            parameters["response_format"] = {"type": "json_object"} if "any json" in dialect else exact
        return parameters

    def _take(self, response: Any, part: str) -> None:
        if isinstance(error := getattr(response, "error", None), dict | str):  # an error, with the status 200
            code = error.get("code") if isinstance(error, dict) else None
            raise _status_fault(code if isinstance(code, int) else 500, str(error), None)
        if not isinstance(getattr(response, "choices", None), list) and part == "message":
            raise Fault(Cause.SETUP, "The address does not answer like an OpenAI-compatible endpoint.")
        self.was_served = True
        usage = getattr(response, "usage", None)
        sent, received = getattr(usage, "prompt_tokens", None), getattr(usage, "completion_tokens", None)
        if type(sent) is int and type(received) is int and sent > 0 and 0 <= received < MAX_TOKENS_COUNTED - sent:
            self.counts = sent, received
        for choice in (response.choices or [])[:1]:
            message = getattr(choice, part, None)
            content = getattr(message, "content", None)
            self.raw += content if isinstance(content, str) else ""
            self.has_thought |= any(getattr(message, name, None) for name in ("reasoning", "reasoning_content"))
            is_refusal = self.finish == "content_filter" or getattr(message, "refusal", None)
            self.finish = "content_filter" if is_refusal else choice.finish_reason or self.finish

    def _checked(self) -> str:
        sent = len(self.request.prompt.text) + len(self.request.message)
        if self.counts and self.counts[0] * CHARACTERS_PER_TOKEN_AT_MOST < sent:
            raise Fault(Cause.TRUNCATED)
        if self.finish == "length":
            if self.has_thought or THINKING.match(self.raw):
                self.dialect.add("thinks")
            raise Fault(Cause.CUT_OFF)
        if self.finish == "content_filter":
            raise Fault(Cause.REFUSED)
        if self.finish == "error":
            raise Fault(Cause.DOWN)
        if not self.text:
            raise Fault(Cause.MALFORMED, "The model's reply was empty.")
        return self.text


def _keep_own_headers(request: httpx2.Request, key: str) -> None:
    for name in set(request.headers.keys()) - HEADERS_FOR_TENANTS:
        del request.headers[name]
    request.headers.update({"User-Agent": "Trail", **({"Authorization": f"Bearer {key}"} if key else {})})


def _refuse_compression(response: httpx2.Response) -> None:
    """None was asked for, and the limit on a reply's size counts the bytes received."""
    if response.headers.get("Content-Encoding", "identity") != "identity":
        raise outbound.Barred("The endpoint compressed its reply, though it was asked not to.")


def _fault_of(error: Exception) -> Fault:
    for cause in (error, error.__cause__):
        if isinstance(cause, outbound.Barred):
            return Fault(Cause.SETUP, str(cause))
        if isinstance(cause, outbound.TooLarge):
            return Fault(Cause.MALFORMED, str(cause))
    if isinstance(error, openai.APIStatusError):
        return _status_fault(error.status_code, str(error.body or ""), _wait_of(error.response.headers))
    if isinstance(error, openai.APITimeoutError | httpx2.TimeoutException):
        return Fault(Cause.STALLED)
    if isinstance(error, openai.APIError | httpx2.HTTPError):
        return Fault(Cause.DOWN, detail=str(error.__cause__ or error)[:300])
    return Fault(Cause.MALFORMED)


def _status_fault(status: int, body: str, wait: float | None) -> Fault:
    said = body.lower()
    if status == 402 or "insufficient_quota" in said:
        cause = Cause.PAYMENT
    elif status == 429:
        cause = Cause.BUSY
    elif status == 413 or TOO_LONG.search(said):
        cause = Cause.TRUNCATED
    elif status < 500 and FILTERED.search(said):
        cause = Cause.REFUSED
    elif status in (401, 403):
        cause = Cause.KEY
    else:
        cause = Cause.DOWN if status >= 500 or status in (408, 409) else Cause.SETUP
    return Fault(cause, wait=wait, detail=UNSTORABLE.sub("", f"HTTP {status} {body}")[:300])


def _wait_of(headers: httpx2.Headers) -> float | None:
    """Retry-After is a number of seconds, or a date."""
    given = headers.get("Retry-After", "")
    try:
        is_number = re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", given)
        seconds = float(given) if is_number else (parsedate_to_datetime(given) - timezone.now()).total_seconds()
    except (TypeError, ValueError):
        return None
    return min(max(seconds, 0), LONGEST_WAIT)
