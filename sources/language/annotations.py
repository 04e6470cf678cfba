"""What a claim is about. The built-in compiler fills in what it can, and a model the rest."""

from dataclasses import dataclass, fields, replace
from typing import Any

from sources.language.duties import duty_in, force_of
from sources.serialising import Serialisable

MUST, MUST_NOT, MAY = DUTIES = ("must", "must not", "may")
CONTRACT, INCIDENT, MEETING, REPORT = CASES = ("contract", "incident", "meeting", "report")


@dataclass(frozen=True)
class Annotation(Serialisable):
    """Nothing that reads an annotation cares who made it. What could not be told is left empty."""

    topics: tuple[str, ...] = ()  # the main one first
    who: str = ""  # whom it binds or allows
    conditions: tuple[str, ...] = ()  # spans of its own words, without which it would say too much
    questions: tuple[str, ...] = ()  # everyday ones that it answers
    duty: str = ""  # one of DUTIES
    how_often: str = ""  # in its own words
    by_when: str = ""  # in its own words
    case: str = ""  # one of CASES, unless its document has standing rules

    @property
    def binds(self) -> bool:
        return self.duty in (MUST, MUST_NOT)

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in super().to_json().items() if value}


def annotation_of(text: str, read: Annotation | None = None) -> Annotation:
    """What a model has `read` in a claim, with its gaps filled from what the wording shows."""
    own = Annotation(duty=duty, **duty_in(text)._asdict()) if (duty := force_of(text)) else Annotation()
    if not read:
        return own
    filled = replace(own, **{field.name: value for field in fields(read) if (value := getattr(read, field.name))})
    # A model cannot take a plain "must" off the register.
    return replace(filled, duty=own.duty) if own.binds and not filled.binds else filled
