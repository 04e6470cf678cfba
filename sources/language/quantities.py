"""Find numbers, ordinals, sums of money and measurements."""

import re
import unicodedata
from dataclasses import dataclass, replace
from decimal import Decimal

from sources.language.english import numbers, units
from sources.language.value import LETTERS, WORD_END, WORD_START, Value, any_of, word_after, word_before

_CARDINALS = numbers.SMALL | numbers.TENS
_FIRST_WORDS = {*_CARDINALS, *numbers.ORDINALS, *numbers.REPEATS, *numbers.ARTICLES, "half"}
_VULGAR = "½⅓⅔¼¾⅕⅛⅜⅝⅞"
_MINUS = r"(?<![^\s(\[:=~≈<>≤≥|])(?<!\d\s)[-−–]"

# The number of a list item says where the item stands, not what it states.
_LABEL = re.compile(r"[\s*#]*+\(?\d\d?(?:\.\d\d?){0,3}[.)]\**\s(?=\s*\S)")
_START = re.compile(
    rf"(?P<minus>{_MINUS})?(?:"
    rf"{WORD_START}(?P<currency>{any_of(units.CURRENCY_SIGNS)})\s?(?=\.?\d)"
    rf"|(?P<figure>(?:(?<![\w.])\.)?\d|[{_VULGAR}]))"
    # The last two branches only consume text: a prefix, to free its number, and an identifier, to hide its digits.
    rf"|{WORD_START}(?:(?P<word>(?ai:{any_of(_FIRST_WORDS)})){WORD_END}"
    rf"|(?i:{any_of(numbers.PREFIXES)})-(?=\d)"
    rf"|(?:[A-Z]\.|[{LETTERS}_]++[-‑]?)\d(?:[-./:]?[{LETTERS}\d_])*+)"
)
_FIGURE = re.compile(
    rf"(?:(?P<whole>\d{{1,9}})\s?)?(?P<vulgar>[{_VULGAR}])"
    r"|(?<!/)(?:(?P<units>\d{1,3})[\s-])?(?P<above>[1-9])[/⁄](?P<below>[2-8]|10|16)(?![\d/])"
    r"|(?P<english>[1-9]\d{0,2}(?:(?:,\d\d){0,3}(?:,\d{3}){1,6}|(?:[\xa0\u2009\u202f’']\d{3}| 0\d\d){1,6})"
    r"(?:\.\d{1,9})?)(?!\d)"
    r"|(?P<continental>[1-9]\d{0,2}(?:\.\d{3}){1,5},\d{1,9}|[1-9]\d{0,2}\.\d{3}(?:\.\d{3}|(?=\s?(?:€|EUR)))"
    r"|(?<!\d,)\d{1,9},\d\d?(?!,\d))(?!\d)"
    r"|(?P<plain>\d{1,15}(?:\.\d{1,12})?|\.\d{1,12})"
)
_REST_OF_TOKEN = re.compile(rf"(?:[-.]?[{LETTERS}\d_])*+")
_UNFINISHED = re.compile(rf"[{LETTERS}\d_]|\.\d")
_WORD = re.compile(rf"[\s-]?([A-Za-z]{{1,12}}){WORD_END}")
_SUFFIX = re.compile(rf"(?i:{any_of(numbers.ORDINAL_SUFFIXES)}){WORD_END}")
_SCALE = re.compile(rf"[\s-]?((?ai:{any_of(numbers.SCALES)}){WORD_END}|{any_of(numbers.CJK_SCALES)})|(k|bn){WORD_END}")
_MONEY_SCALE = re.compile(rf"(?:\s(?=[mb]n))?((?ai:{any_of(numbers.MONEY_SCALES)})){WORD_END}")
_AND_A_HALF = re.compile(r"[\s-]and[\s-](?:a|one)[\s-]half\b", re.IGNORECASE)
_OF_A = re.compile(r"(?:\sof)?[\s-]an?(?=[\s-])", re.IGNORECASE)
# Contracts say a number twice: "thirty (30) days", "ten percent (10%)".
_ECHO = re.compile(r"\s?\(([^()]{1,40})\)")
_UNIT = re.compile(
    r"[\s\-‑]?(?:(?P<name>(?ai:" + any_of(units.NAMES).replace(r"\ ", r"[\s-]") + rf")){WORD_END}"
    rf"|(?P<symbol>{any_of(units.SYMBOLS)})(?:(?<![{LETTERS}\d$€£])|{WORD_END}(?!\.[a-z]\.|['’][a-z])))"
)
_ONE = Decimal(1)


@dataclass(frozen=True)
class _Amount:
    """A number as written: `number` × `scale` ("million") of a unit that is `factor` × `base`."""

    start: int
    end: int
    number: Decimal
    scale: int = 1
    base: str = ""
    factor: Decimal = _ONE
    ordinal: bool = False

    @property
    def total(self) -> Decimal:
        return self.number * self.scale * self.factor

    def value(self) -> Value:
        if self.base:
            kind = "money" if self.base in units.CURRENCIES else "quantity"
        else:
            kind = "ordinal" if self.ordinal else "number"
        # Rounding makes a third of an hour exactly 20 minutes; adding zero removes the sign of "-0".
        total = Decimal(f"{self.total:.15f}").normalize() + 0
        return Value(self.start, self.end, kind, f"{total:f}", self.base)


def find_quantities(text: str) -> list[Value]:
    """Numbers with their units, in order. Dates and times must be blanked out first, or they read as numbers."""
    amounts: list[_Amount] = []
    position = label.end() if (label := _LABEL.match(text)) else 0
    while match := _START.search(text, position):
        amount = None
        position = match.end()
        if match["word"]:
            amount = _in_words(text, match.start())
        elif match["figure"] or match["currency"]:
            amount = _in_figures(text, match)
            if amount is None and (rest := _REST_OF_TOKEN.match(text, position)):
                position = rest.end()
        if amount:
            amount = _with_echo(text, amount)
            if word_before(text, amount.start) == "minus" and text[amount.start - 1] == " ":
                amount = replace(amount, start=max(amount.start - len("minus "), 0), number=-amount.number)
            position = amount.end
            _add(text, amounts, amount)
    return [amount.value() for amount in amounts]


def _in_figures(text: str, start: re.Match[str]) -> _Amount | None:
    figure = _FIGURE.match(text, start.end() if start["currency"] else start.start("figure"))
    if figure is None:
        return None
    number = _figure_number(figure)
    amount = _Amount(start.start(), figure.end(), -number if start["minus"] else number)
    if start["currency"]:
        amount = replace(_with_scale(text, amount), base=units.CURRENCY_SIGNS[start["currency"]])
        if amount.scale == 1 and (scale := _MONEY_SCALE.match(text, amount.end)):
            amount = replace(amount, end=scale.end(), scale=numbers.MONEY_SCALES[scale[1].lower()])
        # "$5 CAD" names the currency more exactly than its sign does.
        if (named := _with_unit(text, amount)).base in units.CURRENCIES and named.factor == 1:
            amount = named
    elif suffix := _SUFFIX.match(text, amount.end):
        return replace(amount, end=suffix.end(), ordinal=True)
    else:
        amount = _with_unit(text, _with_scale(text, _with_half(text, amount)))
        # One letter joined to digits is more often a label ("12W") or a plural ("747s") than a unit.
        if text[figure.end() : amount.end] in ("s", "V", "W"):
            return None
    return None if amount.end == figure.end() and _UNFINISHED.match(text, amount.end) else amount


def _figure_number(figure: re.Match[str]) -> Decimal:
    if figure["vulgar"]:
        above, below = unicodedata.normalize("NFKC", figure["vulgar"]).split("⁄")
        return int(figure["whole"] or 0) + Decimal(above) / Decimal(below)
    if figure["above"]:
        return int(figure["units"] or 0) + Decimal(figure["above"]) / Decimal(figure["below"])
    if figure["continental"]:
        return Decimal(figure[0].replace(".", "").replace(",", "."))
    return Decimal(re.sub(r"[^\d.]", "", figure[0]) if figure["english"] else figure[0])


def _next_word(text: str, position: int) -> tuple[str, int]:
    match = _WORD.match(text, position)
    return (match[1].lower(), match.end()) if match else ("", position)


def _in_words(text: str, start: int) -> _Amount | None:
    word, end = _next_word(text, start)
    if word in numbers.ARTICLES:
        return _from_article(text, start, end)
    if word in _CARDINALS:
        amount = _cardinal(text, start)
        amount = amount if amount.ordinal else _fraction(text, amount) or _measured(text, amount)
    elif word in numbers.ORDINALS:
        # "First, ..." orders the argument, not anything in the world.
        if text[start].isupper() and text.startswith(",", end):
            return None
        amount = _Amount(start, end, Decimal(numbers.ORDINALS[word]), ordinal=True)
    elif word in numbers.REPEATS:
        if word == "once" and not _once_counts(text, start, end):
            return None
        amount = _Amount(start, end, Decimal(numbers.REPEATS[word]))
    else:
        amount = _part_of(text, _Amount(start, end, Decimal("0.5")))
    return None if amount.end == end and _is_idiom(text, word, start, end) else amount


def _is_idiom(text: str, word: str, start: int, end: int) -> bool:
    if word in numbers.NOT_AFTER and word_before(text, start) in numbers.NOT_AFTER[word]:
        return True
    return word in numbers.NOT_BEFORE and word_after(text, end) in numbers.NOT_BEFORE[word]


def _once_counts(text: str, start: int, end: int) -> bool:
    after, after_end = _next_word(text, end)
    if after in numbers.ARTICLES:
        return _with_unit(text, _Amount(start, after_end, _ONE)).base in units.DURATIONS
    return after in numbers.AFTER_ONCE or word_before(text, start) in numbers.BEFORE_ONCE


def _from_article(text: str, start: int, end: int) -> _Amount | None:
    """Reads "a dozen", "a third of" and "within an hour"."""
    one = _Amount(start, end, _ONE)
    word, word_end = _next_word(text, end)
    if word in numbers.SCALES:
        return _measured(text, _cardinal(text, start))
    if word in numbers.DENOMINATORS:
        return _fraction(text, one) if word_after(text, word_end) == "of" else None
    amount = _with_unit(text, one)
    if amount.base not in units.DURATIONS or word == "second" or len(word) < 3:
        return None
    return amount if amount.number != 1 or word_before(text, start) in numbers.BEFORE_ARTICLE else None


def _cardinal(text: str, start: int) -> _Amount:
    """The longest number in words at `start`, which is an ordinal if its last word is one."""
    word, end = _next_word(text, start)
    total, group, scale = 0, _CARDINALS.get(word, 1), 1
    # The next word must be below `room`, and the next scale below `ceiling`, or they start another number.
    room = 10 if word in numbers.TENS else 0
    ceiling = 10**15
    before_and = None
    while True:
        word, after = _next_word(text, end)
        joined = word == "and" and room >= 100
        if joined:
            before_and = _Amount(start, end, Decimal(total + group) / scale, scale)
            word, after = _next_word(text, after)
        if 0 < _CARDINALS.get(word, 0) < room:
            group += _CARDINALS[word]
            room, scale = (10 if word in numbers.TENS else 0), 1
        elif word in numbers.ORDINALS and numbers.ORDINALS[word] < room and not _is_seconds(text, word, end):
            return _Amount(start, after, Decimal(total + group + numbers.ORDINALS[word]), ordinal=True)
        elif word in numbers.SCALES and group and not joined:
            size = numbers.SCALES[word]
            if size >= ceiling or (size < 1000 and group >= 100):
                # "Between two hundred and three hundred" holds two numbers.
                return before_and or _Amount(start, end, Decimal(total + group))
            if size < 1000:
                group *= size
            else:
                total, group, ceiling = total + group * size, 0, size
            room, scale = (100 if size >= 100 else 0), size
        else:
            return _Amount(start, end, Decimal(total + group) / scale, scale)
        end = after


def _is_seconds(text: str, word: str, position: int) -> bool:
    """Tells "a thirty second pause" and "thirty-second delay" from "the thirty-second day" by the article."""
    if word != "second":
        return False
    start = position - len(word_before(text, position))
    return text[position] != "-" or word_before(text, start) in numbers.ARTICLES


def _fraction(text: str, above: _Amount) -> _Amount | None:
    word, end = _next_word(text, above.end)
    below = numbers.DENOMINATORS.get(word if above.total == 1 else word[:-1] if word.endswith("s") else "")
    if below is None or above.total >= below or _is_idiom(text, word, above.end, end):
        return None
    return _part_of(text, replace(above, end=end, number=above.number / below))


def _part_of(text: str, fraction: _Amount) -> _Amount:
    """Extends a fraction over "of an hour" or "a million"."""
    article = _OF_A.match(text, fraction.end)
    whole = replace(fraction, end=article.end()) if article else fraction
    measured = _with_unit(text, _with_scale(text, whole))
    return fraction if measured is whole else measured


def _measured(text: str, amount: _Amount) -> _Amount:
    if (halved := _with_half(text, amount)) is not amount:
        amount = _with_scale(text, halved)
    return _with_unit(text, amount)


def _with_half(text: str, amount: _Amount) -> _Amount:
    half = _AND_A_HALF.match(text, amount.end)
    return replace(amount, end=half.end(), number=amount.number + Decimal("0.5")) if half else amount


def _with_scale(text: str, amount: _Amount) -> _Amount:
    match = _SCALE.match(text, amount.end)
    if match is None:
        return amount
    word = (match[1] or match[2]).lower()
    scale = numbers.SCALES.get(word) or numbers.CJK_SCALES.get(word) or numbers.MONEY_SCALES[word]
    return replace(amount, end=match.end(), scale=scale)


def _with_unit(text: str, amount: _Amount) -> _Amount:
    match = _UNIT.match(text, amount.end)
    if match is None:
        return amount
    if match["name"]:
        base, factor = units.NAMES[" ".join(match["name"].lower().replace("-", " ").split())]
    else:
        base, factor = units.SYMBOLS[match["symbol"]]
    return _with_half(text, replace(amount, end=match.end(), base=base, factor=factor))


def _with_echo(text: str, amount: _Amount) -> _Amount:
    echo = _ECHO.match(text, amount.end)
    if echo is None:
        return amount
    said = amount.value()
    if [(value.start, value.end, value.value) for value in find_quantities(echo[1])] != [(0, len(echo[1]), said.value)]:
        return amount
    amount = replace(amount, end=echo.end())
    return amount if amount.base or amount.ordinal else _with_unit(text, amount)


def _add(text: str, amounts: list[_Amount], amount: _Amount) -> None:
    """Appends `amount`, unless it continues the last one; the two ends of a range share a unit."""
    if amounts and 0 <= amount.start - amounts[-1].end <= len(" through "):
        last = amounts[-1]
        gap = text[last.end : amount.start].strip().lower()
        # "1 hour 30 minutes", "5 ft 10 inches"
        if gap in ("", "and") and _is_remainder(last, amount) and word_before(text, last.start) != "between":
            number = (last.total + amount.total) / amount.factor
            amounts[-1] = replace(amount, start=last.start, number=number, scale=1)
            return
        if _is_range(text, last, amount, gap):
            # The "m" of "$4-5m" is not metres.
            if last.base in units.CURRENCIES and amount.base == "m" and amount.factor == 1:
                amount = replace(amount, base="", scale=numbers.MONEY_SCALES["m"])
            amounts[-1], amount = _share(last, amount)
    amounts.append(amount)


def _is_remainder(whole: _Amount, part: _Amount) -> bool:
    return whole.base == part.base != "" and part.factor < whole.factor and 0 < part.total < whole.factor


def _is_range(text: str, low: _Amount, high: _Amount, gap: str) -> bool:
    if low.ordinal or high.ordinal or not (gap == "and" or gap in numbers.RANGE_WORDS):
        return False
    before = word_before(text, low.start)
    if gap == "and":
        return before == "between"
    # "Rose in 2019 to 3000 km" is not a range, while "cut from 8 to 6 hours" shares its unit as one does.
    if before == "in" and low.number >= 1000:
        return False
    return before == "from" or bool(low.base) or low.number <= high.number * high.scale


def _share(low: _Amount, high: _Amount) -> tuple[_Amount, _Amount]:
    if low.scale == 1 and low.number <= high.number and (not low.base or low.base in units.CURRENCIES):
        low = replace(low, scale=high.scale)
    if not low.base:
        return replace(low, base=high.base, factor=high.factor), high
    if not high.base and low.base in units.CURRENCIES and low.total <= high.total:
        return low, replace(high, base=low.base, factor=low.factor)
    return low, high
