"""One exchange with an OpenAI-compatible endpoint. It touches no database, so it can run in any thread.

The SDK takes over a second to import, so nothing imports this module until a model is called.
"""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import httpx2
import openai

from tenants import outbound
from tenants.llm import waiting
from tenants.llm.faults import Cause, Fault
from tenants.llm.requests import Request, Tokens, tokens_in
from tenants.llm.setup import Model

MAX_REPLY_BYTES = 8_000_000
MAX_TOKENS_COUNTED = 10_000_000
LONGEST_WAIT = 24 * 3600
CHARACTERS_PER_TOKEN_AT_MOST = 8  # no tokeniser does better, so a lower count means that part was never read
# The SDK adds the operator's organisation, project and custom headers from the environment.
HEADERS_FOR_TENANTS = {"host", "accept", "accept-encoding", "content-type", "content-length"}
THINKING = re.compile(r"\A.*</think(?:ing)?>|\A\s*<think(?:ing)?>.*", re.DOTALL)
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
TOO_LONG = re.compile(r"context.{0,30}(?:length|size|window)|too (?:long|large|many tokens)|maximum.{0,20}length")
FILTERED = re.compile(r"content.?(?:filter|policy|management)|moderation|invalid.prompt|usage (?:polic|guideline)")
REPLY_LIMIT = re.compile(r"max_(?:completion_|output_|new_)?tokens")
DOUBTFUL_STATUSES = (400, 403, 406, 422, 451)
# What a server's complaint names, and the ways around it in the order to try them.
CONCESSIONS = {
    "max_tokens": ["max_completion_tokens"],
    "temperature": ["no temperature"],
    "response_format|json_schema|json_object|schema": ["any json", "no format"],
}

_dialects: dict[tuple[int, str, str], set[str]] = {}  # what each endpoint's model has turned out to need


@dataclass
class Exchange:
    """What was received is kept even after a fault, since a failed call is still paid for."""

    model: Model
    request: Request[Any]
    room: int  # tokens to think in, beyond those for the reply
    seconds: float
    fault: Fault | None = None
    raw: str = ""
    reasoning: str = ""
    finish: str = ""
    counts: tuple[int, int] | None = None
    counted_thought: int = 0
    was_served: bool = False

    @property
    def text(self) -> str:
        return UNSTORABLE.sub("", THINKING.sub("", self.raw)).lstrip()

    @property
    def tokens(self) -> Tokens:
        if not self.was_served:
            return Tokens(0, 0, 0, is_estimate=True)
        written = tokens_in(UNSTORABLE.sub("", self.reasoning + self.raw))
        prompt, reply = self.counts or (self.request.tokens, 0)
        is_estimate, is_cut_off = not reply, self.finish == "length"
        reply = reply or (self.request.max_tokens + self.room if is_cut_off else written)
        has_thought = bool(self.reasoning or THINKING.match(self.raw))
        # No token is shorter than a byte, so what the text cannot account for went on thought that was not sent.
        has_thought |= is_cut_off and len(self.text.encode()) < reply
        thought = self.counted_thought or (max(reply - tokens_in(self.text), 1) if has_thought else 0)
        return Tokens(prompt, reply, min(thought, reply), is_estimate)

    @property
    def _dialect_key(self) -> tuple[int, str, str]:
        return self.model.tenant_id, self.model.base_url, self.model.name

    def complete(self) -> None:
        try:
            with self._connected() as client:
                self._take(self._create(client))
                self._check()
        except Fault as fault:
            self.fault = fault

    @contextmanager
    def _connected(self) -> Iterator[openai.OpenAI]:
        model, key, deadline = self.model, self.model.key(), time.monotonic() + self.seconds
        try:
            with openai.OpenAI(
                api_key=key or "none",
                base_url=model.base_url,
                http_client=self._http(key),
                max_retries=0,
                timeout=self.seconds,
            ) as client:
                yield client
        except Fault:
            raise
        except Exception as error:  # the SDK does not check a reply's shape, so a strange one can raise anything
            fault = _fault_of(error, key)
            if fault.cause == Cause.STALLED:
                self.was_served = True
                # One that was left little time by earlier calls is slow, and has not stalled.
                if time.monotonic() >= deadline and self.seconds < waiting.silence():
                    fault = Fault(Cause.LATE)
            raise fault from None

    def _http(self, key: str) -> httpx2.Client:
        operators_url = self.model.base_url if self.model.is_operators else None
        http = outbound.client(seconds=self.seconds, max_bytes=MAX_REPLY_BYTES, operators_url=operators_url)
        http.follow_redirects = False  # the prompt and the key go only where the admin said
        http.event_hooks["response"].append(_refuse_compression)
        if not operators_url:
            http.event_hooks["request"].append(lambda request: _keep_own_headers(request, key))
        return http

    def _create(self, client: openai.OpenAI) -> Any:
        conceded = set(_dialects.get(self._dialect_key, ()))
        while True:
            try:
                response = client.chat.completions.create(**self._parameters(conceded))
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if not self._concede(str(error).lower(), conceded):
                    raise
            else:
                if conceded:  # Only now, since a complaint may name a parameter that was not at fault.
                    _dialects[self._dialect_key] = conceded
                return response

    def _concede(self, complaint: str, conceded: set[str]) -> bool:
        """Change the request so as to meet a complaint. False if there is no way."""
        is_too_long = bool(TOO_LONG.search(complaint))
        ways = [way for named, ways in CONCESSIONS.items() if re.search(named, complaint) for way in ways]
        untried = [way for way in ways if way not in conceded]
        if untried and not is_too_long and not FILTERED.search(complaint):
            conceded.add(untried[0])
            return True
        if self.room and (is_too_long or REPLY_LIMIT.search(complaint)):
            self.room = self.room // 2 if self.room > self.request.max_tokens else 0
            return True
        return False

    def _parameters(self, dialect: set[str]) -> dict[str, Any]:
        request, prompt = self.request, self.request.prompt
        messages = [{"role": "system", "content": prompt.text}, {"role": "user", "content": request.message}]
        limit = "max_completion_tokens" if "max_completion_tokens" in dialect else "max_tokens"
        parameters = {"model": self.model.name, "messages": messages, limit: request.max_tokens + self.room}
        if "no temperature" not in dialect:
            parameters["temperature"] = 0
        if httpx2.URL(self.model.base_url).host == "api.openai.com":
            parameters["store"] = False
        if prompt.schema and "no format" not in dialect:
            is_strict = set(prompt.schema["required"]) == set(prompt.schema["properties"])
            schema = {"name": prompt.purpose.value, "schema": prompt.schema, "strict": is_strict}
            exact = {"type": "json_schema", "json_schema": schema}
            parameters["response_format"] = {"type": "json_object"} if "any json" in dialect else exact
        return parameters

    def _take(self, response: Any) -> None:
        if isinstance(error := getattr(response, "error", None), dict | str):  # an error, with the status 200
            raise _embedded_fault(error, self.model.key())
        if not isinstance(getattr(response, "choices", None), list):
            raise Fault(Cause.SETUP, "The address does not answer like an OpenAI-compatible endpoint.")
        self.was_served = True
        self._count(getattr(response, "usage", None))
        for choice in response.choices[:1]:
            message = getattr(choice, "message", None)
            content = getattr(message, "content", None)
            self.raw = content if isinstance(content, str) else ""
            reasoning = getattr(message, "reasoning", None) or getattr(message, "reasoning_content", None)
            self.reasoning = reasoning if isinstance(reasoning, str) else ""
            self.finish = "content_filter" if getattr(message, "refusal", None) else choice.finish_reason or ""

    def _count(self, usage: Any) -> None:
        """Some endpoints count thought as part of the reply, and others only in the total."""
        sent, received, total = (_tokens_at(usage, f"{part}_tokens") for part in ("prompt", "completion", "total"))
        if sent:
            self.counts = sent, max(received, total - sent)
            itemised = _tokens_at(getattr(usage, "completion_tokens_details", None), "reasoning_tokens")
            self.counted_thought = max(itemised, total - sent - received)

    def _check(self) -> None:
        sent = len(self.request.prompt.text) + len(self.request.message)
        if self.counts and self.counts[0] * CHARACTERS_PER_TOKEN_AT_MOST < sent:
            raise Fault(Cause.TRUNCATED)
        if self.finish == "length":
            raise Fault(Cause.CUT_OFF)
        if self.finish == "content_filter":
            raise Fault(Cause.REFUSED)
        if self.finish == "error":
            raise Fault(Cause.DOWN)
        if not self.text:
            raise Fault(Cause.MALFORMED, "The model's reply was empty.")


def _tokens_at(usage: Any, name: str) -> int:
    count = getattr(usage, name, None)
    return count if type(count) is int and 0 <= count < MAX_TOKENS_COUNTED else 0


def _keep_own_headers(request: httpx2.Request, key: str) -> None:
    for name in set(request.headers.keys()) - HEADERS_FOR_TENANTS:
        del request.headers[name]
    request.headers.update({"User-Agent": "Trail", **({"Authorization": f"Bearer {key}"} if key else {})})


def _refuse_compression(response: httpx2.Response) -> None:
    """None was asked for, and the limit on a reply's size counts the bytes received."""
    if response.headers.get("Content-Encoding", "identity") != "identity":
        raise outbound.Barred("The endpoint compressed its reply, though it was asked not to.")


def _fault_of(error: Exception, key: str) -> Fault:
    for cause in (error, error.__cause__):
        if isinstance(cause, outbound.Barred):
            return Fault(Cause.SETUP, str(cause))
        if isinstance(cause, outbound.TooLarge):
            return Fault(Cause.MALFORMED, str(cause))
    if isinstance(error, openai.APIStatusError):
        wait = outbound.retry_after(error.response.headers, longest=LONGEST_WAIT)
        return _status_fault(error.status_code, str(error.body or ""), key, wait)
    if isinstance(error, openai.APITimeoutError | httpx2.TimeoutException):
        return Fault(Cause.STALLED)
    if isinstance(error, openai.APIError) and error.body:
        return _embedded_fault(error.body, key)
    if isinstance(error, openai.APIError | httpx2.HTTPError):
        return Fault(Cause.DOWN, detail=_detail(str(error.__cause__ or error), key))
    return Fault(Cause.MALFORMED)


def _embedded_fault(error: object, key: str) -> Fault:
    """An error that came under the status 200, or in the middle of a stream."""
    code = error.get("code") if isinstance(error, dict) else None
    return _status_fault(code if isinstance(code, int) else 500, str(error), key, None)


def _status_fault(status: int, body: str, key: str, wait: float | None) -> Fault:
    said = body.lower()
    if status == 402 or "insufficient_quota" in said:
        cause = Cause.PAYMENT
    elif status == 429:
        cause = Cause.BUSY
    elif status == 413 or TOO_LONG.search(said):
        cause = Cause.TRUNCATED
    elif status <= 500 and FILTERED.search(said):
        cause = Cause.REFUSED
    elif status in (401, 403) or (status == 400 and re.search("api.?key", said)):
        cause = Cause.KEY
    else:
        cause = Cause.DOWN if status >= 500 or status in (408, 409) else Cause.SETUP
    fault = Fault(cause, wait=wait, detail=_detail(f"HTTP {status} {body}", key))
    fault.is_doubtful = status in DOUBTFUL_STATUSES and cause in (Cause.KEY, Cause.SETUP)
    return fault


def _detail(said: str, key: str) -> str:
    """The key is taken out first, so that the cut cannot leave a part of it."""
    return UNSTORABLE.sub("", said.replace(key, "…") if key else said)[:300]
