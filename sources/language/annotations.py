"""What a claim is about. The built-in compiler fills in what it can, and a model the rest."""

from dataclasses import dataclass

from sources.serialising import Serialisable


@dataclass(frozen=True)
class Annotation(Serialisable):
    """Nothing that reads an annotation cares who made it. What could not be told is left empty."""

    topics: tuple[str, ...] = ()  # the main one first
    who: str = ""  # whom it binds or allows
    conditions: tuple[str, ...] = ()  # spans of its own words, without which it would say too much
    questions: tuple[str, ...] = ()  # everyday ones that it answers
