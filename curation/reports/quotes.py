"""The quotes in the auditor's report, and what a decision did to each."""

from collections.abc import Sequence
from datetime import date
from typing import Any, Literal, NamedTuple

from curation.compiler.statements import Statement
from sources.models import Revision
from wiki.history.word_diffs import Run, word_diff
from wiki.models import Evidence

Fate = Literal["old", "new", "kept", "refused"]
# The columns of evidence that make a quote.
COLUMNS = (
    *("claim__anchor", "wording__quote", "wording__section"),
    *("source__name", "revision__number", "revision__sha256", "stated_on", "wording__layout"),
)


class Quote(NamedTuple):
    anchor: str  # It is empty if the words were never published.
    text: str
    section: list[str]
    source: str
    revision: int  # its number
    sha256: str
    effective_on: date | None
    context: list[str]  # The headings and lead-ins that govern it.
    links: list[str]  # Where its links lead.
    topic: str  # What its claim takes from the title and the other headings.

    @property
    def read_under(self) -> str:
        return " › ".join(filter(None, [self.topic, *self.context]))

    @classmethod
    def stored(cls, columns: Sequence[Any]) -> "Quote":
        """From the `COLUMNS` of a row of evidence."""
        *plain, layout = columns
        return cls._make(
            [*plain, layout.get("context", []), [target for _, target in layout["links"]], layout.get("topic", "")]
        )

    @classmethod
    def published(cls, row: Evidence) -> "Quote":
        file = (row.source.name, row.revision.number, row.revision.sha256)
        return cls.stored(
            [row.claim.anchor, row.wording.quote, row.wording.section, *file, row.stated_on, row.wording.layout]
        )

    @classmethod
    def proposed(cls, statement: Statement, revision: Revision) -> "Quote":
        file = (revision.source.name, revision.number, revision.sha256)
        around = list(statement.context), [link.target for link in statement.links], statement.topic
        return cls("", statement.quote, list(statement.section), *file, revision.effective_on, *around)


class QuoteChange(NamedTuple):
    """Quotes that were weighed against each other."""

    old: Quote | None = None  # It left force.
    new: Quote | None = None  # It came into force.
    kept: Quote | None = None  # It stayed in force.
    refused: Quote | None = None  # It was proposed, and did not come into force.

    @classmethod
    def of(cls, fates: dict[Fate, Quote]) -> "QuoteChange":
        return cls(*(fates.get(fate) for fate in ("old", "new", "kept", "refused")))

    @property
    def anchors(self) -> set[str]:
        return {quote.anchor for quote in self if quote}

    def joined(self, other: "QuoteChange") -> "QuoteChange | None":
        """Both as one, unless they give one fate to two claims."""
        pairs = list(zip(self, other, strict=True))
        if any(ours and theirs and ours.anchor != theirs.anchor for ours, theirs in pairs):
            return None
        return QuoteChange(*(ours or theirs for ours, theirs in pairs))

    @property
    def differs_in_context(self) -> bool:
        return len({quote.read_under for quote in self if quote}) > 1

    @property
    def differs_in_links(self) -> bool:
        return len({tuple(quote.links) for quote in self if quote}) > 1

    @property
    def sides(self) -> list[tuple[str, Quote, list[Run]]]:
        """From left to right: each quote with its fate, and with the words marked in which it differs."""
        found = [(fate, quote) for fate in ("old", "kept", "new", "refused") if (quote := getattr(self, fate))]
        first, *others = (quote.text for _, quote in found)
        diffs = [word_diff(first, other) for other in others]
        runs = [diffs[0].old, *(diff.new for diff in diffs)] if diffs else [[Run(first, False)]]
        return [(fate, quote, marked) for (fate, quote), marked in zip(found, runs, strict=True)]
