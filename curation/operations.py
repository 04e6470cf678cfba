"""A candidate's payload: operations on claims and on names, and never the text of a page."""

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, NamedTuple

from curation.compiler.precedence import Outcome


class Action(StrEnum):
    ADD = "add"  # publish `statement`
    REAFFIRM = "reaffirm"  # `statement` is new evidence for the unchanged `claim`
    REWORD = "reword"  # `statement` says what `claim` said, in other words
    REPLACE = "replace"  # `statement` changes the value of `claim`
    WITHDRAW = "withdraw"  # the revision no longer states `claim`
    CORRECT = "correct"  # an editor's `statement` takes the place of `claim`, in every source
    REMOVE = "remove"  # `claim` leaves, in every source
    MOVE = "move"  # `claim` goes to `page`, or to a new page called `title`
    RESOLVE = "resolve"  # the candidate's resolution settles the published dispute of `claim` with `rivals`
    RETRACT = "retract"  # the whole source leaves
    CONFIGURE = "configure"  # the source gets another `authority`, or `amends` another source
    REDATE = "redate"  # `revision` applies from `day`
    RENAME = "rename"  # `page` is called `title`
    MERGE = "merge"  # `page` becomes part of `into`
    FILE = "file"  # `answer` becomes a page called `title`
    REVERT = "revert"  # undo `candidate`, or only what it did to `page`
    ERASE = "erase"  # the source's text leaves every table, and the files named in `keys` leave the storage
    CONCEAL = "conceal"  # the query of a followed address leaves the source's name, which becomes `title`
    LEAD = "lead"  # the draft whose key is in `keys` becomes the lead of `page`
    JUDGE = "judge"  # a model found that the two `rivals`, the earlier first, conflict
    REPEAT = "repeat"  # of the two wordings whose digests are in `keys`, the first only repeats the second
    RESTORE = "restore"  # `page` is put back as it stood at the time in `day`; `candidate` made its latest event
    TOPIC = "topic"  # `keys` name `page`, or a new page called `title`


KEEPS_ANCHOR = (Action.REAFFIRM, Action.REWORD)


class Rival(NamedTuple):
    """A published claim that a statement conflicts with, and how the statement would fare."""

    claim: int
    outcome: Outcome
    about: str


@dataclass(frozen=True)
class Operation:
    action: Action
    statement: int | None = None  # its position among those of the changeset's revision
    claim: int | None = None
    changes: tuple[str, ...] = ()  # what is at stake: value, negation, obligation, condition, name
    rivals: tuple[Rival, ...] = ()
    more_rivals: bool = False  # than it lists. Readers are already warned of those, or do not see them
    page: int | None = None
    title: str = ""
    keys: tuple[str, ...] = ()
    into: int | None = None
    candidate: int | None = None
    answer: int | None = None
    revision: int | None = None
    day: str = ""
    authority: int | None = None
    amends: int | None = None
    verbatim: bool = False  # an editor refused a model's wording of `statement`

    def __hash__(self) -> int:
        return hash((self.statement, self.claim, self.page, self.keys))

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value != _DEFAULTS[name]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Operation":
        typed: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list | tuple) else value for name, value in stored.items()
        }
        rivals = tuple(Rival(claim, Outcome(outcome), about) for claim, outcome, about in stored.get("rivals", ()))
        typed.update(action=Action(stored["action"]), rivals=rivals)
        return cls(**typed)


_DEFAULTS = {field.name: field.default for field in fields(Operation)}
