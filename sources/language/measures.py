"""Read how often, how long and how much a sentence says, with the bounds that it sets."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from sources.language.english import logic
from sources.language.english import measures as english
from sources.language.english.units import DURATIONS
from sources.language.terms import stem
from sources.language.tokens import Token

FREQUENCY, DURATION = "frequency", "duration"
BOUND_REACH = 4  # tokens before a value: "a minimum length of 8"
NEGATION_REACH = 4  # tokens before a comparison: "in no case later than"
# The fewest and the most seconds in each unit of time.
SECONDS = {
    "second": (1, 1),
    "month": (28 * english.DAY, 31 * english.DAY),
    "business day": (english.DAY, 1.4 * english.DAY),
    "business hour": (3600, 3600),
}
_CUES = english.PERIODS.keys() | english.ADVERBS.keys() | english.ADJECTIVES.keys() | english.EVERY


class Measure(NamedTuple):
    what: str  # FREQUENCY, DURATION, a unit, or the thing that is counted
    value: Token  # A frequency is the time from one occasion to the next.
    bound: int  # 1 if it may be more, -1 if it may be less, and 0 if it is exact
    at: int  # its place among the tokens

    @property
    def is_of_time(self) -> bool:
        return self.what in (FREQUENCY, DURATION)

    def compare(self, other: "Measure") -> int:
        """1 if it is greater, -1 if it is less, and 0 if the two may be one amount, as 90 days and 3 months are."""
        (low, high), (other_low, other_high) = (
            each._range(other.value.unit == self.value.unit) for each in (self, other)
        )
        return 1 if low > other_high else -1 if high < other_low else 0

    def agrees_with(self, other: "Measure") -> bool:
        """Whether they are one amount, or one keeps to the other's bound. Two like bounds are two limits."""
        order = self.compare(other)
        return not order or (self.bound != other.bound and (order == other.bound or -order == self.bound))

    def _range(self, is_same_unit: bool) -> tuple[float, float]:
        low, high = (1, 1) if is_same_unit else SECONDS.get(self.value.unit, (1, 1))
        return float(self.value.text) * low, float(self.value.text) * high


def with_frequencies(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    """The tokens, with one value in the place of "annually", "twice a year" or "every 90 days"."""
    if _CUES.isdisjoint(token.text for token in tokens):
        return tokens
    found: list[Token] = []
    at = 0
    while at < len(tokens):
        length, amount, unit = _frequency_at(tokens, at) or (0, 0, "")
        found.append(Token(f"{amount:.10g}", FREQUENCY, unit) if length else tokens[at])
        at += length or 1
    return tuple(found)


def _frequency_at(tokens: Sequence[Token], at: int) -> tuple[int, float, str] | None:
    """How many tokens it takes, and its period."""
    first, second, third = (*tokens[at : at + 3], Token(""), Token(""))[:3]
    if first.kind == "number" and (times := float(first.text)) > 0:
        skipped = 2 if second.text == "times" else 1
        following = tokens[at + skipped : at + skipped + 2]
        is_a_count = skipped == 2 or times <= 3
        is_a_rate = is_a_count and len(following) == 2 and following[0].text in english.PER
        if is_a_rate and (period := _period(following[1])):
            return skipped + 2, period[0] / times, period[1]
        if is_a_count and following and (period := english.ADVERBS.get(following[0].text)):
            return skipped + 1, period[0] / times, period[1]
    # In "25 days each year" and "£40 monthly", the period belongs to the amount.
    if any(token.kind in ("money", "quantity") for token in tokens[max(0, at - 1) : at]):
        return None
    if first.text in english.EVERY:
        if period := _period(second):
            return 2, *period
        if (second.kind == "ordinal" or second.text == "other") and (period := english.PERIODS.get(third.text)):
            return 3, period[0] * (float(second.text) if second.kind else 2), period[1]
    if first.text in english.HALVING and second.text in ("annually", "annual", "yearly"):
        return 2 + (third.text == "basis"), 6, "month"
    if second.text == "basis" and (period := english.ADVERBS.get(first.text) or english.ADJECTIVES.get(first.text)):
        return 2, *period
    # "The monthly fee" and "the maximum daily dose" are things, and do not say how often.
    before = tokens[at - 1] if at else Token("the")
    names_a_thing = second.text and second.is_content and not (before.text.endswith("ed") or first.text == "annually")
    if (period := english.ADVERBS.get(first.text)) and (before.text in english.HOW_OFTEN or not names_a_thing):
        return 1, *period
    return None


def _period(token: Token) -> tuple[float, str] | None:
    if token.kind == "quantity" and token.unit in DURATIONS:
        return float(token.text), token.unit
    return english.PERIODS.get(token.text)


def measures_in(tokens: Sequence[Token]) -> Iterator[Measure]:
    """`tokens` have been through `with_frequencies`."""
    for at, token in enumerate(tokens):
        if what := _measured(token, tokens[at + 1 : at + 2]):
            yield Measure(what, token, _bound(tokens, at), at)


def is_an_estimate(tokens: Sequence[Token]) -> bool:
    is_rough = any(first.text in english.ROUGHLY and second.is_value for first, second in pairwise(tokens))
    stated = (token.text for before, token in pairwise((Token(""), *tokens)) if before.text != "how")  # "How often"
    return is_rough or not english.ESTIMATING.isdisjoint(stated)


def _measured(token: Token, following: Sequence[Token]) -> str:
    if token.kind == FREQUENCY:
        return FREQUENCY
    if token.kind in ("quantity", "money"):
        return DURATION if token.unit in DURATIONS else token.unit
    if token.kind == "number" and following and not following[0].kind and following[0].is_content:
        return stem(following[0].text) if len(following[0].text) > 2 else ""
    return ""


def _bound(tokens: Sequence[Token], at: int) -> int:
    after = [token.text for token in tokens[at + 1 : at + 4]]
    trailing = after[after.index("or") + 1 :][:1] if "or" in after else []
    if english.COMPARING.intersection(trailing):
        return 1 if trailing[0] in english.AT_LEAST else -1
    if at and tokens[at - 1].text == "is":  # In "The limit on carrying over is 5 days", only the noun sets a bound.
        said = {token.text for token in takewhile(lambda token: not token.is_value, reversed(tokens[:at]))}
        bound = ("minimum" in said) - (not english.CEILINGS.isdisjoint(said))
        return -bound if tokens[at].kind == FREQUENCY else bound
    for place in range(at - 1, max(-1, at - 1 - BOUND_REACH), -1):
        word = tokens[place]
        if word.is_value:
            break
        if bound := (word.text in english.AT_LEAST) - (word.text in english.AT_MOST):
            earlier = (token.text for token in tokens[max(0, place - NEGATION_REACH) : place])
            is_turned = word.text in english.COMPARING and not logic.NEGATIONS.isdisjoint(earlier)
            is_turned |= word.text in english.COMPARING | english.PASSING and _is_banned(tokens, place)
            # "At least once a year" allows a shorter period.
            return -bound if is_turned != (tokens[at].kind == FREQUENCY) else bound
    return 0


def _is_banned(tokens: Sequence[Token], at: int) -> bool:
    """Whether a place is in what "must not" forbids, however far back in its clause that stands."""
    for place in range(at - 1, -1, -1):
        word, before = tokens[place].text, tokens[place - 1].text if place else ""
        if tokens[place].is_value or word in english.NEW_CLAUSE:
            break
        if word == "cannot" or (word in english.BANNING and before in english.BEFORE_A_BAN):
            return True
    return False
