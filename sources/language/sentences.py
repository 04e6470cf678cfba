"""Split a paragraph into sentences.

A doubtful stop is not a border: two sentences kept together still make a true claim, while half of one may not.
"""

import regex

from sources.language.english import abbreviations as words

_STOP = regex.compile(
    r"(?P<unspaced>[。！？｡।॥؟۔]++)[”’」』）】》)\]]*+"
    r"|(?P<spaced>[.!?…]++)[\"'”’“»«)\]*_`]*+(?:\[\d{1,3}\])*+"
)
_BRACKET = regex.compile(r"[()\[\]（）「」『』《》]")
_CLOSERS = {"(": ")", "[": "]", "（": "）", "「": "」", "『": "』", "《": "》"}
_LAST_WORDS = regex.compile(r"(?r)(?:(?P<previous>\w++)\.?\s)?(?P<word>[\w.'’°/]*+)")
_NEXT_WORD = regex.compile(r"\s++(?P<opening>[\"'“‘„«»(\[¿¡*_`$€£§]*+)(?P<word>\w++)(?P<stop>\.?)")
_LABEL = regex.compile(r"[\s(\[*_#>•-]*+(?:(?P<name>\p{L}++)\s)?(?:\d{1,3}(?:\.\d{1,3})*+|\p{L}|[ivx]{1,5}|[IVX]{1,5})")
_INITIALS = regex.compile(r"(?:\p{L}{1,2}\.)*+[\p{Lu}\p{Ll}]")
_REFERENCE = regex.compile(r"\w*?\d\w*|[IVXLC]+|[A-Z]")
# How far back to look from a stop, which keeps the split linear.
_WINDOW = 40


def split_sentences(text: str) -> list[tuple[int, int]]:
    """The character spans of the sentences: trimmed, in order, and covering all but white space."""
    spans = []
    start = 0
    bracketed = _bracketed(text)
    for stop in _STOP.finditer(text):
        if stop.end() < len(text) and not bracketed[stop.end()] and _ends_sentence(text, start, stop):
            spans.append((start, stop.end()))
            start = stop.end()
    spans.append((start, len(text)))
    return [trimmed for span in spans if (trimmed := _trim(text, *span))]


def _trim(text: str, start: int, end: int) -> tuple[int, int] | None:
    piece = text[start:end]
    length = len(piece.strip())
    start += len(piece) - len(piece.lstrip())
    return (start, start + length) if length else None


def _bracketed(text: str) -> bytearray:
    """Marks the positions inside a pair of brackets. A bracket that is never closed encloses nothing."""
    opened: list[int] = []
    outermost: list[tuple[int, int]] = []
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in _CLOSERS:
            opened.append(bracket.start())
        elif opened and _CLOSERS[text[opened[-1]]] == bracket[0]:
            start = opened.pop() + 1
            while outermost and outermost[-1][0] > start:
                outermost.pop()
            outermost.append((start, bracket.end()))
    inside = bytearray(len(text))
    for start, end in outermost:
        inside[start:end] = b"\1" * (end - start)
    return inside


def _ends_sentence(text: str, start: int, stop: regex.Match[str]) -> bool:
    if stop["unspaced"]:
        return text[stop.end()] not in "，、；,;と"
    following = _NEXT_WORD.match(text, stop.end())
    if following is None or following["word"].islower():
        return False
    opener = following["word"] in words.SENTENCE_OPENERS or (following["word"] in ("A", "I") and not following["stop"])
    if stop["spaced"] == ".":
        return _is_full_stop(text, start, stop.start(), following["word"], opener=opener)
    if stop["spaced"][-1] in ".…":
        return opener
    # A title with its year or a gloss: "Oklahoma! (1943)".
    if following["opening"].startswith("(") or following["word"][0].isdigit():
        return opener
    return opener or _last_words(text, start, stop.start())[1].lower() not in words.EXCLAIMED_NAMES


def _last_words(text: str, start: int, end: int) -> tuple[str, str]:
    match = _LAST_WORDS.match(text, max(start, end - _WINDOW), end)
    return (match["previous"] or "", match["word"]) if match else ("", "")


def _is_full_stop(text: str, start: int, position: int, following: str, *, opener: bool) -> bool:
    label = _LABEL.fullmatch(text, start, position) if position - start < _WINDOW else None
    if label and (label["name"] is None or label["name"].lower() in words.LABELS):
        return False
    previous, word = _last_words(text, start, position)
    key = word.lower()
    # In capitals these are acronyms: "MS", "HR", "CA".
    if key in words.LEADING and ("." in word or not word.isupper()) and not previous.isdigit():
        return False
    if f"{previous}.{word}".lower() in words.LEADING:
        return False
    if key in words.BEFORE_NUMBER and _REFERENCE.fullmatch(following):
        return False
    if key in words.TRAILING or key in words.LEADING or _INITIALS.fullmatch(word):
        return opener or (word.isupper() and len(word) > 1 and "." not in word)
    if word.isdigit() and len(word) <= 3:
        return opener or not (previous.lower() in words.BEFORE_ORDINAL or following in words.AFTER_ORDINAL)
    # The dots of a spaced ellipsis: ". . ."
    return opener or not text[position - 1 : position].isspace()
