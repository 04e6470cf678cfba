"""Say when two statements are one claim: when they differ only in white space, numbering and typography."""

from collections.abc import Iterable, Sequence

from curation.compiler.statements import Shape
from sources.digests import digest
from sources.language.typography import heading_spelling, spelling, without_numbering

Links = Iterable[Sequence[str]]  # Each has a label and a target.


def fingerprint(body: str, quote: str, shape: Shape, links: Links, supplied: Sequence[str], local_to: str) -> str:
    """`body` is the quote with its lead-ins or column names, and `supplied` is what the title and headings add.

    Words that make sense only in their document are `local_to` its title.
    """
    return digest(spelled_text(body, quote, shape), targets(links), list(map(heading_spelling, supplied)), local_to)


def spelled_quote(quote: str, shape: str) -> str:
    """Code has no typography, and a number that opens a row is one of its cells."""
    if shape == Shape.CODE:
        return " ".join(quote.split())
    return spelling(quote if shape == Shape.ROW else without_numbering(quote))


def spelled_text(text: str, quote: str, shape: str) -> str:
    """The quote's own numbering stands in the middle of a text that opens with a lead-in."""
    if shape in (Shape.SENTENCE, Shape.ITEM) and text != quote and text.endswith(quote):
        text = text.removesuffix(quote) + without_numbering(quote)
    return spelled_quote(text, shape)


def targets(links: Links) -> list[str]:
    """An address that is spelled out says the same whether or not it can be clicked."""
    return [target for label, target in links if label not in (target, target.removeprefix("mailto:"))]
