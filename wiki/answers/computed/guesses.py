"""Work something out under each reading of the dates and numbers that have two. It stands only if they all agree."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple, TypeVar

from tenants.errors import Refusal
from wiki.answers.computed.results import Input

Outcome = TypeVar("Outcome")

MOST_GUESSES = 4  # each doubles the work
CHOOSE_A_LOCALE = "An admin can settle it by choosing the organisation's locale in the settings."


class TwoWays(NamedTuple):
    """A date or a number that can be read in two ways, such as 03/04/2025, where nothing settles which."""

    where: str  # a file keeps one custom for each kind, so all of a kind in one place are guessed together
    kind: str
    written: str
    readings: tuple[str, str]
    remedy: str = CHOOSE_A_LOCALE

    def __str__(self) -> str:
        one, other = self.readings
        return f"“{self.written}” in {self.where} can be read as {one} or as {other}. {self.remedy}"


@dataclass
class Guesses:
    """One choice of reading for every doubtful value. It notes the values that a computation has met."""

    customs: dict[tuple[str, str], int] = field(default_factory=dict)
    met: dict[tuple[str, str], TwoWays] = field(default_factory=dict)
    inputs: dict[int, Input] = field(default_factory=dict)  # the claims that hold them

    def read(self, doubt: TwoWays, claim: int | None = None, label: str = "") -> str:
        key = doubt.where, doubt.kind
        self.met.setdefault(key, doubt)
        if claim is not None:
            self.inputs.setdefault(claim, Input(claim, label, doubt.written))
        return doubt.readings[self.customs.get(key, 0)]


class Unresolved(Exception):
    def __init__(self, guesses: Guesses) -> None:
        causes = dict.fromkeys(map(str, list(guesses.met.values())[:2]))
        super().__init__(" ".join(["There is no sure result, because an input is unresolved.", *causes]))
        self.inputs = list(guesses.inputs.values())


def agreed(work: Callable[[Guesses], Outcome], gist: Callable[[Outcome], Any] = lambda outcome: outcome) -> Outcome:
    """Run `work` under every set of guesses. If the outcomes differ in their gist, raise `Unresolved`."""

    def attempt(guesses: Guesses) -> Outcome | Refusal:
        try:
            return work(guesses)
        except Refusal as refusal:
            return refusal

    def gist_of(outcome: Outcome | Refusal) -> Any:
        return Refusal if isinstance(outcome, Refusal) else gist(outcome)

    first = attempt(guesses := Guesses())
    if len(guesses.met) > MOST_GUESSES:
        raise Unresolved(guesses)
    for customs in product((0, 1), repeat=len(guesses.met)):
        if any(customs):
            other = attempt(others := Guesses(dict(zip(guesses.met, customs, strict=True))))
            if gist_of(other) != gist_of(first) or not others.met.keys() <= guesses.met.keys():
                raise Unresolved(guesses)
    if isinstance(first, Refusal):
        raise first
    return first
