"""A claim as a writer and a verifier see it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sources.language import governing
from wiki.models import Evidence, Wording

MAX_PLACE_LENGTH = 240


@dataclass(frozen=True)
class Quote:
    text: str  # reads correctly alone
    place: str = ""  # its document's title, and its headings
    context: tuple[str, ...] = ()  # the headings and lead-ins that govern it
    conditions: tuple[str, ...] = ()  # words without which it would say too much
    source: str = ""  # its source's name, by which an erasure finds cached replies
    number: str = ""  # of its clause or step

    @classmethod
    def of(cls, row: Evidence) -> "Quote":
        return cls.of_wording(row.wording, row.source.name)

    @classmethod
    def of_wording(cls, wording: Wording, source: str) -> "Quote":
        place = " › ".join(dict.fromkeys([wording.title, *wording.section[-2:]]))
        limiting = filter(_limits_what_follows, wording.context)
        conditions = tuple(dict.fromkeys([*limiting, *wording.annotation.conditions]))
        return cls(wording.text, place[:MAX_PLACE_LENGTH], wording.context, conditions, source)

    @property
    def everything(self) -> str:
        """All the words that a line may draw on."""
        return "\n".join([self.place, *self.context, self.number and f"§{self.number}", self.text])

    def shown(self) -> dict[str, Any]:
        """For a prompt. It holds no id, so that the same claims make the same prompt."""
        unsaid = [part for part in self.context if part.rstrip(".:") not in f"{self.text}\n{self.place}"]
        return without_blanks({"number": self.number, "text": self.text, "from": self.place, "under": unsaid})


def listed(quotes: Sequence[Quote]) -> list[dict[str, Any]]:
    """Numbered for a writer to cite."""
    return [
        without_blanks({"n": number, **quote.shown(), "conditions": list(quote.conditions)})
        for number, quote in enumerate(quotes, 1)
    ]


def sources_of(quotes: Iterable[Quote]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(quote.source for quote in quotes if quote.source))


def without_blanks(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _limits_what_follows(part: str) -> bool:
    return governing.forbids(part) or governing.excepts(part) or governing.opens_with_a_condition(part)
