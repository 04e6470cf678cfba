"""What a computation gives: the answer, with the operation and the rows behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

MAX_ROWS = 200
MAX_NAMES_IN_TEXT = 50


@dataclass(frozen=True)
class Computation:
    value: Any  # a number, an ISO date, a name or a list; None when there is no single one
    text: str
    claims: list[int]  # every input, the deciding ones first
    query: dict[str, Any]
    rows: list[dict[str, Any]]  # anchor, label and value, for the first MAX_ROWS inputs
    unreviewed: bool  # changes that await review could alter it
    outcomes: list[Any]  # each possible value, when an input is disputed
    valid_on: date  # the day on which its claims are in force, which the question may have named
    marks: int = 0  # how many of its first claims its text cites by number

    @property
    def inputs(self) -> int:
        return len(self.claims)


class Input(NamedTuple):
    claim: int
    label: str
    value: Any = None


@dataclass(frozen=True)
class Result:
    """What an operation works out, before the state of review is added."""

    value: Any
    text: str
    inputs: Sequence[Input]
    outcomes: list[Any] = field(default_factory=list)
    considered: Sequence[int] = ()  # claims that were passed over, but would count if they changed


def listed(names: Sequence[str], separator: str = ", ") -> str:
    rest = len(names) - MAX_NAMES_IN_TEXT
    return separator.join(names[:MAX_NAMES_IN_TEXT]) + (f" and {rest:,} more" if rest > 0 else "") or "none"
