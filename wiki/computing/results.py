"""What a computation gives: the answer, with the operation and the rows behind it."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Computation:
    value: Any  # a number, an ISO date, a name or a list; None when there is no single one
    text: str
    claims: list[int]  # every input, the deciding ones first
    query: dict[str, Any]
    rows: list[dict[str, Any]]  # one for each input: anchor, label and value
    unreviewed: bool  # changes that await review could alter it
    outcomes: list[Any]  # each possible value, when an input is disputed
