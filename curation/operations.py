"""What a candidate would do: operations on claims and on names, and never the text of a page.

A `claim`, `page`, `candidate`, `answer` or `revision` is that row's id. A `statement` is a position among the
statements of the changeset's revision. A new field that holds an id must be listed in `trail.transfer.tables`.
"""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, ClassVar, NamedTuple

from curation.compiler.precedence import Outcome
from curation.compiler.tables import ColumnChange
from sources.serialising import adapter

# Each class by its `action`, under which it is stored and which the API shows.
OPERATIONS: dict[str, type["Operation"]] = {}


@dataclass(frozen=True, kw_only=True)
class Operation:
    action: ClassVar[str]

    def __init_subclass__(cls, action: str = "") -> None:
        if action:
            cls.action = action
            OPERATIONS[action] = cls

    def to_json(self) -> dict[str, Any]:
        return {"action": self.action, **adapter(type(self)).dump_python(self, mode="json", exclude_defaults=True)}

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "Operation":
        return adapter(OPERATIONS[stored["action"]]).validate_python(stored)


class Rival(NamedTuple):
    """A published claim that a statement conflicts with, and how the statement would fare."""

    claim: int
    outcome: Outcome
    about: str


@dataclass(frozen=True, kw_only=True)
class OnClaim(Operation):
    """Changes a published claim."""

    claim: int


@dataclass(frozen=True, kw_only=True)
class Contested(Operation):
    """May be in conflict with published claims."""

    rivals: tuple[Rival, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Publish(Contested):
    """Publishes one of a revision's statements."""

    statement: int
    changes: tuple[str, ...] = ()  # What is at stake, from `stakes.GRAVEST_FIRST`.
    more_rivals: bool = False  # There are more than it lists, of which readers are warned already.
    columns: tuple[ColumnChange, ...] = ()  # If its table's columns are all that changes.
    substitutions: tuple[tuple[str, str], ...] = ()  # If a few words are all that changes.
    is_throughout: bool = False  # Its revision makes the same substitutions many times.
    split_off: tuple[int, ...] = ()  # The statements that have the rest of a sentence which is only split.

    @property
    def is_repeated(self) -> bool:
        return bool(self.columns) or self.is_throughout


# What a revision does.


@dataclass(frozen=True, kw_only=True)
class Add(Publish, action="add"):
    """The statement is new."""


@dataclass(frozen=True, kw_only=True)
class Reaffirm(Publish, OnClaim, action="reaffirm"):
    """The statement is new evidence for a claim that has not changed."""


@dataclass(frozen=True, kw_only=True)
class Reword(Publish, OnClaim, action="reword"):
    """The statement differs from the claim only in spelling, punctuation, grammar or the style of a citation."""


@dataclass(frozen=True, kw_only=True)
class Replace(Publish, OnClaim, action="replace"):
    """The statement takes the claim's place, and may say something else."""


@dataclass(frozen=True, kw_only=True)
class Correct(Publish, OnClaim, action="correct"):
    """An editor's statement takes the claim's place, in every source."""


@dataclass(frozen=True, kw_only=True)
class Withdraw(OnClaim, action="withdraw"):
    """The revision no longer states the claim."""


@dataclass(frozen=True, kw_only=True)
class Retitle(Operation, action="retitle"):
    """The source's page takes the revision's title, for the revision's days."""


# What is done to claims and pages.


@dataclass(frozen=True, kw_only=True)
class Remove(OnClaim, action="remove"):
    """The claim leaves, in every source."""


@dataclass(frozen=True, kw_only=True)
class Move(OnClaim, action="move"):
    """The claim goes to a page, or to a new one with this title."""

    page: int | None = None
    title: str = ""


@dataclass(frozen=True, kw_only=True)
class Resolve(Contested, OnClaim, action="resolve"):
    """The candidate's resolution settles the published dispute between the claim and its one rival."""

    resolution: str = ""  # The one that its proposer chose. An approval that names none takes it.


@dataclass(frozen=True, kw_only=True)
class Naming(Operation):
    title: str
    keys: tuple[str, ...] = ()
    page: int | None = None
    groups: tuple[int, ...] = ()  # For whom. With none, for everyone.


@dataclass(frozen=True, kw_only=True)
class Topic(Naming, action="topic"):
    """The keys become names of a page, or of a new one with this title."""


@dataclass(frozen=True, kw_only=True)
class DropTopic(Naming, action="drop_topic"):
    """The keys are no longer names of the page. A topic's page leaves the wiki with the last of them."""


@dataclass(frozen=True, kw_only=True)
class Rename(Operation, action="rename"):
    page: int
    title: str


@dataclass(frozen=True, kw_only=True)
class Merge(Operation, action="merge"):
    page: int
    into: int


@dataclass(frozen=True, kw_only=True)
class File(Operation, action="file"):
    """An answer becomes a page."""

    answer: int
    title: str


@dataclass(frozen=True, kw_only=True)
class Revert(Operation, action="revert"):
    """Undoes a candidate, or only what it did to one page."""

    candidate: int
    page: int | None = None
    along: tuple[int, ...] = ()  # Candidates that were decided in the same moment, and are taken back with it.

    @property
    def candidates(self) -> tuple[int, ...]:
        return self.candidate, *self.along


@dataclass(frozen=True, kw_only=True)
class Restore(Operation, action="restore"):
    """The page's own claims go back to what they were at a time."""

    page: int
    at: datetime


@dataclass(frozen=True, kw_only=True)
class PlaceCorrection(Operation, action="place"):
    """A correction that an earlier version made gets the place and the days of what it corrected."""

    candidate: int


# What is done to the changeset's source as a whole.


@dataclass(frozen=True, kw_only=True)
class Retract(Operation, action="retract"):
    """It leaves the wiki, and its past stays."""

    members: tuple[int, ...] = ()  # The sources that are an archive's files. They leave with it.


@dataclass(frozen=True, kw_only=True)
class Configure(Operation, action="configure"):
    """It gets another authority, or amends another source. What is not given stays as it is."""

    authority: int | None = None
    amends: int | None = None
    amends_none: bool = False


@dataclass(frozen=True, kw_only=True)
class Redate(Operation, action="redate"):
    """One of its revisions applies from another day."""

    revision: int
    day: date


@dataclass(frozen=True, kw_only=True)
class End(Redate, action="end"):
    """Its last revision, and so all of it, no longer applies from a day."""


@dataclass(frozen=True, kw_only=True)
class Erase(Operation, action="erase"):
    """Its text leaves every table. This also stands in for the operations of candidates that were about it."""

    checksums: tuple[str, ...] = ()  # Of the files that have yet to leave the storage.


@dataclass(frozen=True, kw_only=True)
class Conceal(Operation, action="conceal"):
    """The sources of some revisions get new names, and the old ones leave no trace."""

    names: tuple[tuple[int, str], ...]


# What a language model proposes about published claims.


@dataclass(frozen=True, kw_only=True)
class SetSection(Operation, action="section"):
    """A draft takes a position in the page's article. With no draft, the section there goes."""

    page: int
    position: int = 0
    draft: str = ""  # Its key.
    pins: bool = False
    over_a_pin: bool = False  # Its proposer knew that the section there is pinned. Otherwise that one stays.


@dataclass(frozen=True, kw_only=True)
class Judge(Contested, action="judge"):
    """Its two rivals, of which the earlier is first, conflict with each other."""


@dataclass(frozen=True, kw_only=True)
class MarkRepeat(Operation, action="repeat"):
    """One wording only repeats another. Both are given by their digests."""

    wording: str
    original: str


Edit = Reaffirm | Reword | Replace
KEEPS_ANCHOR = (Reaffirm, Reword)
ON_THE_WHOLE_SOURCE = (Retract, Configure, Redate)


def rivals_of(operation: Operation) -> tuple[Rival, ...]:
    return operation.rivals if isinstance(operation, Contested) else ()


def claims_of(operation: Operation) -> list[int]:
    """The published claims that it names: its own, and then its rivals."""
    own = [operation.claim] if isinstance(operation, OnClaim) else []
    return own + [rival.claim for rival in rivals_of(operation)]


def pages_of(operation: Operation) -> list[int]:
    """The existing pages that it names."""
    if isinstance(operation, Merge):
        return [operation.page, operation.into]
    if isinstance(operation, Move | Naming | Rename | Revert | Restore | SetSection) and operation.page:
        return [operation.page]
    return []


def title_of(operation: Operation) -> str:
    """The title that it gives a page, if any."""
    return operation.title if isinstance(operation, Move | Naming | Rename | File) else ""


def is_disputed(operation: Operation) -> bool:
    return any(rival.outcome == Outcome.DISPUTED for rival in rivals_of(operation))
