"""Tell how a text is set from what it says. Only white space, typography and numbering are ever set aside."""

import unicodedata

import regex

from sources.language.english.words import STOP_WORDS
from sources.language.quantities import find_quantities
from sources.language.terms import UNSPACED

_LIGATURES_AND_WIDE_FORMS = map(chr, (*range(0xFB00, 0xFB07), *range(0xFF01, 0xFF5F)))
# NFKC as a whole would go too far: it makes 102 of 10².
_PLAIN_FORMS = str.maketrans(
    {
        **{character: unicodedata.normalize("NFKC", character) for character in _LIGATURES_AND_WIDE_FORMS},
        **dict.fromkeys("‘’‚‛", "'"),
        **dict.fromkeys("“”„‟", '"'),
        **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
        **dict.fromkeys("\u00ad\u200b\u2060\ufe0e\ufe0f\ufeff", ""),
        "\u2014": " - ",
        "…": "...",
        "\u00b5": "\u03bc",
    }
)
_TYPED_DASH = regex.compile(r"(?<=\p{L})---?(?=\p{L})| ---? ")
# Any other space may carry meaning, as in "now here", "1 5" and "rm -r / tmp".
_IDLE_SPACE = regex.compile(
    rf"(?<=\d) (?=[\p{{L}}%°\p{{Sc}}])|(?<=[\p{{Sc}}§]) (?=\d)|(?<=[(\[«]) | (?=[)\]»]|[,;:!?](?: |$))"
    rf"|(?<=[{UNSPACED}。、]) | (?=[{UNSPACED}])"
)
_FINAL_STOP = regex.compile(r"(?<=[\w)%])[.。]$")
# What numbers a heading or a clause: "3.", "2.1", "(b)".
_NUMBERING = regex.compile(
    r"(?:(?P<decimal>\d{1,2}\.\d{1,2})(?= \p{Lu})|\d{1,2}(?:\.\d{1,2})+\.?(?= \p{Lu})"
    r"|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})\)|(?:\d{1,2}|[a-z]|(?P<initial>[A-Z]))\.) (?=(?P<word>\S+))"
)


def spelling(text: str) -> str:
    """Equal for two texts only if they have the same letters, digits and symbols."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_PLAIN_FORMS))
    text = " ".join(text.split())
    return _FINAL_STOP.sub("", _IDLE_SPACE.sub("", _TYPED_DASH.sub(" - ", text) if "--" in text else text))


def heading_spelling(heading: str) -> str:
    """Capitals throughout a heading, or at the start of its words, are a style. Those of "MB" are not."""
    plain = heading.lower() if heading.isupper() else heading
    return spelling(" ".join(word.lower() if word.istitle() else word for word in plain.split()))


def without_numbering(text: str, *, is_heading: bool = False) -> str:
    """What may be an amount ("2.5 GB is the limit") or an initial ("A. Smith signs") stays."""
    if not (label := _NUMBERING.match(text)):
        return text
    word = label["word"]
    if label["initial"] and not (word[0].isupper() and (is_heading or word.lower() in STOP_WORDS)):
        return text
    if label["decimal"]:
        opens_an_amount = any(each.start == 0 and each.end > label.end() for each in find_quantities(text[:60]))
        if opens_an_amount or (not is_heading and any(letter.isupper() for letter in word[1:])):
            return text
    return text[label.end() :]
