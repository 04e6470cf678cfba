"""What extraction makes of a source: statements, and an account of all the text that is not one."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import Any, NamedTuple

from sources.dating import Period
from sources.document import Link
from sources.language.frames import Frame
from sources.language.names import Form, Name

# Part of every cache key. Raise it when extraction gives another result for the same text.
COMPILER_VERSION = 1


class Shape(StrEnum):
    SENTENCE = "sentence"
    ITEM = "item"
    ROW = "row"
    CODE = "code"


@dataclass(frozen=True)
class Statement:
    """A claim as one source makes it, before it is matched against the wiki."""

    text: str  # reads correctly alone
    quote: str  # exactly the bytes from `start` to `end`
    start: int
    end: int
    block: int  # where its paragraph, item or row starts
    section: tuple[str, ...]
    shape: Shape
    fingerprint: str  # equal for statements that are one claim
    frame: Frame
    names: tuple[Name, ...]
    confidence: float
    period: Period = Period()  # its own "from" and "until"
    lead: str = ""  # the lead-in that stands before its list
    level: int = 0
    ordinal: int | None = None
    cells: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    page: str = ""  # the title of its home page

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "frame": self.frame.to_json(), "period": [day.isoformat() for day in self.period]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Statement":
        typed: dict[str, Any] = {
            **{name: tuple(stored[name]) for name in ("section", "cells", "columns")},
            "shape": Shape(stored["shape"]),
            "frame": Frame.from_json(stored["frame"]),
            "names": tuple(Name(key, text, Form(form), short_for) for key, text, form, short_for in stored["names"]),
            "period": Period(*map(date.fromisoformat, stored["period"])),
            "links": tuple(Link(*link) for link in stored["links"]),
        }
        return cls(**(stored | typed))


class Aside(NamedTuple):
    """Text that is no claim: it either supports some (a heading, a lead-in) or is skipped."""

    start: int
    end: int
    reason: str
    supports: bool = False


@dataclass(frozen=True)
class Extract:
    statements: tuple[Statement, ...]
    asides: tuple[Aside, ...]

    def to_json(self) -> dict[str, Any]:
        return {"statements": [statement.to_json() for statement in self.statements], "asides": self.asides}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Extract":
        return cls(tuple(map(Statement.from_json, stored["statements"])), tuple(Aside(*a) for a in stored["asides"]))
