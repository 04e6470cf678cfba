"""What a verifier is shown of one line, and what it says of it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from wiki.writing.quotes import Quote, without_blanks


@dataclass(frozen=True)
class Statement:
    sentence: str
    quotes: tuple[Quote, ...]
    question: str = ""
    heading: str = ""
    lead_in: str = ""
    conditions: tuple[str, ...] = ()  # those of its quotes that code could not find in the text

    @property
    def size(self) -> int:
        return len(self.sentence) + sum(len(quote.everything) for quote in self.quotes)

    def shown(self) -> dict[str, Any]:
        around = {"question": self.question, "heading": self.heading, "lead_in": self.lead_in}
        quotes = [quote.shown() for quote in self.quotes]
        return without_blanks({**around, "sentence": self.sentence, "quotes": quotes, "conditions": self.conditions})


class Verdict(NamedTuple):
    flaw: str  # empty if the quotes bear the sentence out
    carried: frozenset[str] = frozenset()  # the statement's conditions that were shown to be in it
