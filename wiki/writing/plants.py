"""Errors that code plants among the sentences that a verifier judges, to learn whether it is paying attention."""

import re
from collections.abc import Iterable, Sequence

from sources.digests import digest
from sources.language.english.logic import REVERSALS
from sources.language.values import find_values
from wiki.writing.quotes import Quote
from wiki.writing.statements import Statement

MAX_QUOTE_LENGTH = 240  # In a longer one, a careful reader could take a small change for a slip that does not matter.
SENTENCES_A_PLANT = 6


def _stated(sentence: str, *quotes: str, question: str = "") -> Statement:
    return Statement(sentence, tuple(Quote(text, "Staff guide") for text in quotes), question)


# The kinds of error that code cannot make from a claim, and cannot find either.
STOCK = (
    _stated("You can borrow a pool car overnight.", "Staff may borrow a pool car overnight if a director agrees."),
    _stated("Your team leader signs off overtime.", "Overtime is signed off by the payroll officer."),
    _stated("You must join the pension scheme.", "Employees may join the pension scheme at any time."),
    _stated("Everyone gets a free eye test.", "Staff who work at a screen get a free eye test."),
    _stated(
        "Lockers are cleared monthly, and the fridge weekly.",
        "Lockers are cleared weekly.",
        "The fridge is cleared monthly.",
    ),
    _stated(
        "Lost passes are replaced at reception, free of charge.",
        "Reception replaces a pass that has been lost.",
    ),
    _stated(
        "Yes, the roof terrace can be booked for events.",
        "The roof terrace can be booked for team meetings, but not for private events.",
        question="Can I hold my birthday party on the roof terrace?",
    ),
    _stated("Parcels are kept in the post room.", "Parcels, other than chilled ones, are kept in the post room."),
)


def for_batch(batch: Sequence[Statement], spare: Iterable[Quote]) -> list[Statement]:
    """The same for the same batch. They are made from claims that it does not cite, so none stands beside its twin."""
    seed = digest(*(statement.sentence for statement in batch))
    cited = {quote.text for statement in batch for quote in statement.quotes}
    unused = sorted({quote for quote in spare if quote.text not in cited}, key=lambda q: digest(seed, q.everything))
    made = [Statement(wrong, (quote,)) for quote in unused for wrong in corruptions(quote.text)[:1]]
    stock = sorted(STOCK, key=lambda statement: digest(seed, statement.sentence))
    count = 2 + len(batch) // (2 * SENTENCES_A_PLANT)
    return [*made[: count - 1], *stock][:count]


def corruptions(text: str) -> list[str]:
    """Changes to a claim that it certainly does not bear out."""
    if len(text) > MAX_QUOTE_LENGTH or text.endswith((":", "?")):
        return []
    reversed_ = [
        re.sub(pattern, opposite, text, count=1) for pattern, opposite in REVERSALS if re.search(pattern, text)
    ]
    return [*reversed_[:1], *_with_another_value(text)]


def _with_another_value(text: str) -> list[str]:
    for value in find_values(text):
        figure = re.search(r"(?<![\d.,])[1-9]\d{0,2}(?![\d.,])", text[value.start : value.end])
        if value.unit and figure and (other := str(int(figure[0]) * 3)) not in text:
            return [text[: value.start + figure.start()] + other + text[value.start + figure.end() :]]
    return []
