"""What extraction makes of a source: statements, and an account of all the text that is not one."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from sources.dating import Period
from sources.digests import digest
from sources.document import Link
from sources.language.frames import Frame
from sources.language.names import Form, Name, is_capitalised, is_generic
from sources.language.terms import name_key, words


class Shape(StrEnum):
    SENTENCE = "sentence"
    ITEM = "item"
    ROW = "row"
    CODE = "code"


# Many times quicker than calling the enumerations.
_FORMS = {form.value: form for form in Form}
_SHAPES = {shape.value: shape for shape in Shape}


@dataclass(frozen=True)
class Part:
    """One claim that a model found in a statement, after code has checked it."""

    text: str
    subject: str = ""
    attribute: str = ""
    scope: str = ""
    dates: tuple[str, ...] = ()
    topic: str = ""  # the title of the page that the model took its subject to be

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Part":
        return replace(cls(**stored), dates=tuple(stored["dates"]))

    @property
    def names(self) -> list[Name]:
        if not self.subject or is_generic(self.subject):
            return []
        is_a_name = is_capitalised(self.subject.split()[-1]) and not self.text.startswith(self.subject.split()[-1])
        own = Name(name_key(self.subject), self.subject, Form.NAME if is_a_name else Form.PHRASE)
        return [own, *([Name(name_key(self.topic), self.subject, Form.KNOWN)] if self.topic else [])]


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
    # A model may word it anew, or as several claims. Its quote, frame and period stay those that code found, and
    # so plans, decisions and conflicts do not depend on the model.
    parts: tuple[Part, ...] = ()

    @property
    def is_prose(self) -> bool:
        """Rows, code, steps, examples and dialogue mean what they do by their place, so no model restates them."""
        return self.frame.comparable and self.shape in (Shape.SENTENCE, Shape.ITEM)

    @property
    def claims(self) -> list["Statement"]:
        """What publishing it adds: one statement for each part."""
        return [self._part(part) for part in self.parts] or [self]

    @property
    def texts(self) -> list[str]:
        return [part.text for part in self.parts] or [self.text]

    @property
    def wording_key(self) -> str:
        """Under this key, a decision refuses a model's wording and not the statement."""
        return digest(self.fingerprint, "wording")

    def is_among(self, fingerprints: Collection[str]) -> bool:
        return self.fingerprint in fingerprints or all(claim.fingerprint in fingerprints for claim in self.claims)

    def _part(self, part: Part) -> "Statement":
        fingerprint = self.fingerprint if len(self.parts) == 1 else digest(self.fingerprint, words(part.text))
        said = (name for name in self.names if name.form == Form.HEADING or name.text in part.text)
        names = {name.key: name for name in (*part.names, *said)}
        return replace(self, text=part.text, fingerprint=fingerprint, names=tuple(names.values()), parts=(part,))

    def to_json(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if name != "parts"}
        return {**own, "frame": self.frame.to_json(), "period": [day.isoformat() for day in self.period]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Statement":
        typed: dict[str, Any] = {
            "section": _shared(*stored["section"]),
            "cells": tuple(stored["cells"]),
            "columns": _shared(*stored["columns"]),
            "shape": _SHAPES[stored["shape"]],
            "frame": Frame.from_json(stored["frame"]),
            "names": tuple([_name(*name) for name in stored["names"]]),
            "period": _period(*stored["period"]),
            "links": tuple([Link(*link) for link in stored["links"]]),
            "parts": (),
        }
        return cls(**stored | typed)


# The rows of a long sheet repeat these, and one copy of each saves tens of megabytes.
@lru_cache(maxsize=100)
def _shared(*texts: str) -> tuple[str, ...]:
    return texts


@lru_cache(maxsize=1000)
def _name(key: str, text: str, form: str, short_for: str) -> Name:
    return Name(key, text, _FORMS[form], short_for)


@lru_cache(maxsize=100)
def _period(start: str, end: str) -> Period:
    return Period(date.fromisoformat(start), date.fromisoformat(end))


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
