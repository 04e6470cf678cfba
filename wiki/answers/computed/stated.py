"""The amount that the wiki states for something on a day: "the current mileage rate"."""

from datetime import date
from typing import NamedTuple

from sources.language.english import computing as english
from sources.language.english.logic import BOUNDS, CONDITIONS, NEGATIONS, PAST_TENSE
from sources.language.terms import words
from sources.language.value import Value, word_before
from sources.language.values import find_values
from sources.readers.grid.customs import DATES, NUMBERS
from tenants.errors import Refusal
from wiki.answers.computed import matching
from wiki.answers.computed.cells import Measurement, as_json, read_settled
from wiki.answers.computed.days import DaySpan
from wiki.answers.computed.guesses import Guesses
from wiki.answers.computed.query import Query
from wiki.answers.computed.results import Input, Result
from wiki.answers.computed.spellings import Files
from wiki.answers.computed.vocabulary import content_words, roots
from wiki.clocks import Moment
from wiki.models import Evidence
from wiki.pages import claims


class _StatedAmount(NamedTuple):
    row: Evidence
    written: str
    amount: Measurement
    since: DaySpan | None


def stated(query: Query, moment: Moment, guesses: Guesses) -> Result:
    (phrase,) = query.phrases
    wanted = content_words(phrase)
    rows = matching.read(matching.with_words(wanted, moment), moment)
    files = Files({row.revision_id for row in rows})
    found = [one for row in rows if (one := _read(row, _settled(row, files, guesses), wanted, moment.valid_on))]
    if changes := [one.since for one in found if one.since]:
        begun = [since for since in changes if since.first <= moment.valid_on]
        if len(changes) < len(found) or not begun or max(begun).last > moment.valid_on:
            raise Refusal(f"It is not clear which amount for “{phrase}” applies on {moment.valid_on}.")
        found = [one for one in found if one.since == max(begun)]
    inputs = {one.row.claim_id: one for one in found}
    amounts = list(dict.fromkeys(one.amount for one in found))
    disputes = claims.disputes(inputs, moment)
    is_disputed = {claim for pair in disputes for claim in pair} == {*inputs}
    if not found or ((disputes or len(amounts) > 1) and not is_disputed):
        raise Refusal(f"The wiki states no one amount for “{phrase}” on {moment.valid_on}.")
    values = [as_json(amount.number) for amount in amounts]
    written = " or ".join(dict.fromkeys(one.written for one in found))
    warning = " (disputed)" if is_disputed else ""
    lines = [f"On {moment.valid_on}: {written}{warning}."]
    lines += [f"{one.row.wording.text} [{mark}]" for mark, one in enumerate(inputs.values(), 1)]
    used = [Input(claim, one.row.wording.text, one.written) for claim, one in inputs.items()]
    return Result(None if is_disputed else values[0], "\n".join(lines), used, values if is_disputed else [])


def _settled(row: Evidence, files: Files, guesses: Guesses) -> str:
    text = row.wording.text
    if row.wording.shape == "row":
        for written, plain in zip(row.wording.layout["cells"], files.settle_row(row, guesses), strict=True):
            text = text.replace(written, plain)
        return text
    for kind in (DATES, NUMBERS):
        text = files.settle_prose(row, text, kind, guesses)
    return text


def _read(row: Evidence, text: str, wanted: list[str], day: date) -> _StatedAmount | None:
    """The amount that a claim states, if any. An amount that is hedged or narrowed stops the computation."""
    values = find_values(text)
    amounts = [value for value in values if value.kind in ("number", "quantity", "money")]
    if not amounts or not roots(wanted) <= roots(words(text)):
        return None
    said = words(text.replace("May", ""))  # the month, which is no hedge
    dates = [DaySpan.of(value.value) for value in values if value.kind == "date"]
    is_change = not english.CHANGES.isdisjoint(said) and "by" not in said and len(dates) == 1 and bool(dates[0])
    before = text[: amounts[0].start]
    for value in values:
        before = before.replace(text[value.start : value.end], " ") if value.kind == "date" else before
    extra = roots(content_words(before)) - roots([*wanted, *english.CHANGES, *words(row.wording.title), "current"])
    hedges = NEGATIONS | english.UNCERTAIN | CONDITIONS - {"until"} | BOUNDS.keys() | {"for"}
    is_hedged = (hedges if is_change else hedges | PAST_TENSE) & {*said} - {*wanted}
    is_dated = dates and not is_change and {"from", "until"}.isdisjoint(said)
    if not is_change and any(_leaves_out(day, text, value) for value in values):
        return None
    amount = read_settled(written := text[amounts[0].start : amounts[0].end])
    if len(amounts) > 1 or extra or is_hedged or is_dated or not amount:
        raise Refusal(f"A claim says more than a plain amount: {text[:200]}")
    return _StatedAmount(row, written, amount, dates[0] if is_change else None)


def _leaves_out(day: date, text: str, value: Value) -> bool:
    """Whether a "from" or an "until" in a claim excludes the day.

    Compiling usually narrows the claim's days by these, but cannot if the date has two readings.
    """
    if value.kind != "date" or not (span := DaySpan.of(value.value)):
        return False
    word = word_before(text, value.start)
    return (word == "from" and day < span.first) or (word == "until" and span.last < day)
