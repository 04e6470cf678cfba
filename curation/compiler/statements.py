"""What extraction makes of a source: statements, and an account of all the text that is not one."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, PlainSerializer, PlainValidator

from sources.dating import Period
from sources.document import Link
from sources.language.annotations import Annotation
from sources.language.frames import Frame
from sources.language.names import Form, Name, key_of
from sources.serialising import Serialisable

# The rows of a long sheet repeat what is marked with this, and one copy of each saves tens of megabytes.
SHARED = AfterValidator(lru_cache(maxsize=1000, typed=True)(lambda value: value))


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
    section: Annotated[tuple[str, ...], SHARED]
    shape: Shape
    fingerprint: str  # equal for statements that are one claim
    frame: Annotated[Frame, PlainValidator(Frame.from_json), PlainSerializer(Frame.to_json)]
    names: tuple[Annotated[Name, SHARED], ...]
    confidence: float
    period: Annotated[Period, SHARED] = Period()  # its own "from" and "until"
    lead: str = ""  # the lead-in that stands before its list
    # The numbered lead-ins above it, which are no claims. Each has its level, its number and its words.
    numbered_leads: Annotated[tuple[tuple[int, str, str], ...], SHARED] = ()
    context: Annotated[tuple[str, ...], SHARED] = ()  # the headings and lead-ins that govern it, outermost first
    envelope: str = ""  # whom its letter is from and to. It opens the context of a statement that speaks of them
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
    annotation: Annotation | None = None  # A model's. Its text, fingerprint and frame never depend on that.

    def annotated(self, annotation: Annotation) -> "Statement":
        """The annotation says which of its names it is about. A topic that is written as a name stays one."""
        topics = {key_of(topic): Name(key_of(topic), topic, Form.TOPIC) for topic in annotation.topics}
        said = {name.key: name for name in self.names if name.form != Form.HEADING or name.key not in topics}
        return replace(self, annotation=annotation, names=tuple((topics | said).values()))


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
