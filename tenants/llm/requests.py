"""What is asked of a model: a versioned prompt, and data that can only be data."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import resources
from typing import Any, Generic, NamedTuple, TypeVar

from tenants.llm.faults import Cause, Fault
from tenants.llm.models import Purpose

Result = TypeVar("Result")

BYTES_PER_TOKEN = 4
TEXT, NUMBER = {"type": "string"}, {"type": "integer"}


@dataclass(frozen=True)
class Prompt:
    """Instructions in `prompts/FILE` of a package. A change to them takes a new version in the file's name."""

    package: str
    file: str
    purpose: Purpose
    schema: Mapping[str, Any] | None = None
    ending: str = ""  # instructions that it shares with other prompts

    @cached_property
    def text(self) -> str:
        instructions = resources.files(self.package).joinpath("prompts", self.file).read_text(encoding="utf-8")
        instructions += self.ending and f"\n{self.ending}"
        # Some servers enforce a schema without ever showing it to the model.
        return instructions + (f"\nThe reply's JSON schema: {json.dumps(self.schema)}" if self.schema else "")


@dataclass(frozen=True)
class Request(Generic[Result]):
    prompt: Prompt
    data: Mapping[str, Any]
    read: Callable[[str], Result]  # raises a Fault at a reply that is of no use, which is then not cached
    max_tokens: int
    quotes: tuple[str, ...] = ()  # the names of the sources whose text it holds
    source: str = ""  # what the ledger charges it to: a source's name, or
    question: str = ""
    saved_tokens: int = 0
    is_kept: bool = True  # Its reply is cached.
    is_shared: bool = False  # Many send the same at once, so each waits for a call of its purpose that is under way.

    @cached_property
    def message(self) -> str:
        """As JSON, so that no text can close its own quotation and go on as an instruction."""
        # "<|" opens a control token in many chat templates.
        return json.dumps(self.data, ensure_ascii=False).replace("<|", "<\\u007c")

    @property
    def tokens(self) -> int:
        return tokens_in(self.prompt.text + self.message)


class Tokens(NamedTuple):
    """What a call cost."""

    prompt: int
    reply: int
    thought: int  # a part of the reply
    is_estimate: bool


def tokens_in(text: str) -> int:
    """An estimate, which needs no model's own tokeniser."""
    return math.ceil(len(text.encode()) / BYTES_PER_TOKEN)


def record(**fields: Mapping[str, Any]) -> dict[str, Any]:
    """An object's schema, in the plain form that every endpoint's strict mode accepts."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def list_of(item: Mapping[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": item}


def json_in(reply: str) -> Any:
    """The JSON in a reply, whatever fence or chatter stands around it."""
    for start in sorted(at for at in (reply.find("{"), reply.find("[")) if at >= 0):
        try:
            return json.JSONDecoder(strict=False).raw_decode(reply, start)[0]
        except (ValueError, RecursionError):
            continue
    raise Fault(Cause.MALFORMED)


def records_in(reply: str, name: str) -> list[dict[str, Any]]:
    """The objects that a reply lists under `name`. Their fields are for the caller to check."""
    found = json_in(reply)
    listed = found.get(name) if isinstance(found, dict) else found
    if not isinstance(listed, list):
        raise Fault(Cause.MALFORMED)
    return [item for item in listed if isinstance(item, dict)]


def handle_in(found: Mapping[str, Any], name: str, count: int) -> int | None:
    """The position that a number from 1 to `count` names. None for any number that the prompt did not give out."""
    number = found.get(name)
    if isinstance(number, str) and number.isascii() and number.isdecimal() and len(number) < 9:
        number = int(number)
    return number - 1 if type(number) is int and 1 <= number <= count else None


def text_in(found: Mapping[str, Any], name: str) -> str:
    """A field's text on one line, without what PostgreSQL or a terminal could not take."""
    value = found.get(name)
    return "".join(filter(str.isprintable, " ".join(value.split()))) if isinstance(value, str) else ""
