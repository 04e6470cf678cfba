"""What extraction makes of a source: statements, and an account of all the text that is not one."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, PlainSerializer, PlainValidator

from sources.dating import Period
from sources.digests import digest
from sources.document import Link
from sources.language.frames import Frame
from sources.language.names import Form, Name, is_capitalised, is_generic
from sources.language.terms import name_key, words
from sources.serialising import Serialisable

# The rows of a long sheet repeat what is marked with this, and one copy of each saves tens of megabytes.
SHARED = AfterValidator(lru_cache(maxsize=1000, typed=True)(lambda value: value))


class Shape(StrEnum):
    SENTENCE = "sentence"
    ITEM = "item"
    ROW = "row"
    CODE = "code"


@dataclass(frozen=True)
class Part:
    """One claim that a model found in a statement, after code has checked it."""

    text: str
    subject: str = ""
    attribute: str = ""
    scope: str = ""
    dates: tuple[str, ...] = ()
    topic: str = ""  # the title of the page that the model took its subject to be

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
    section: Annotated[tuple[str, ...], SHARED]
    shape: Shape
    fingerprint: str  # equal for statements that are one claim
    frame: Annotated[Frame, PlainValidator(Frame.from_json), PlainSerializer(Frame.to_json)]
    names: tuple[Annotated[Name, SHARED], ...]
    confidence: float
    period: Annotated[Period, SHARED] = Period()  # its own "from" and "until"
    lead: str = ""  # the lead-in that stands before its list
    context: Annotated[tuple[str, ...], SHARED] = ()  # the headings and lead-ins that govern it, outermost first
    topic: str = ""  # what the title and the other headings add to `text`
    own_from: int = 0  # where its own words start in `text`, after its topic and the context that it cannot do without
    is_exception: bool = False  # to the last of its context
    level: int = 0
    ordinal: int | None = None  # only a step of a procedure has one
    label: str = ""  # the number that its item shows: "(b)"
    clause: str = ""  # how it is cited: "7.2(b)"
    cells: tuple[str, ...] = ()
    columns: Annotated[tuple[str, ...], SHARED] = ()
    merged: tuple[int, ...] = ()  # the places in `cells` that repeat the row above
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
        whole = self if part.text == self.text else replace(self, topic="", own_from=0)
        return replace(whole, text=part.text, fingerprint=fingerprint, names=tuple(names.values()), parts=(part,))


class Aside(NamedTuple):
    """Text that is no claim: it either supports some (a heading, a lead-in) or is skipped."""

    start: int
    end: int
    reason: str
    supports: bool = False
    heading: str = ""  # its text, if it is one


@dataclass(frozen=True)
class Extract(Serialisable):
    statements: tuple[Statement, ...]
    asides: tuple[Aside, ...]
