"""WebVTT and SubRip. Cues cut sentences anywhere, so they are joined again into each speaker's turns."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import regex

from sources.document import Block, Document, Kind, Mark, Unreadable
from sources.readers.decoding import decode
from sources.readers.options import Options
from sources.readers.prose import ends_sentence
from sources.readers.spans import Span, clean, make_block, unwrap
from sources.readers.tags import decode_entities

_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,:]\d{1,3})?"
_CUE = re.compile(rf"^[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}.*\n?", re.M)
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^<>]{1,100})>")
_MARKUP = re.compile(r"<rt>[^<]*|</?(?:[a-zA-Z]|\d\d?:)[^<>]{0,200}>|\{\\[^{}]{0,100}\}")
_NAME = r"\p{Lu}[\w.'’-]{0,30}(?:,? [\w.'’()-]{1,30}){0,3}"
_OPENING = regex.compile(rf"(?P<turn>>>+ ?|[-–] ?(?!\d))?(?:(?P<name>{_NAME}): |\[(?P<name>{_NAME})\]:? (?=\S))?")
_SOUND = re.compile(r"\[[^\]]*\]|\([^)]*\)|[♪♫ ]+")
_PAUSE = 3  # seconds
_LONG_TURN = 600  # characters, after which the next full stop ends a paragraph


class _CaptionLine(NamedTuple):
    start: int
    end: int
    text: str
    voice: str


def read(data: bytes, options: Options) -> Document:
    source = decode(data)
    lines = list(_lines(source))
    if not lines and source.split() != ["WEBVTT"]:
        raise Unreadable("The file holds no captions: no text follows a line such as 00:01.000 --> 00:04.000.")
    sounds = (Block(Kind.SKIPPED, x.text, marks=(Mark(0, x.start),), reason="sound") for x in lines if _is_sound(x))
    turns = filter(None, _turns([line for line in lines if not _is_sound(line)]))
    return Document(tuple(sorted((*turns, *sounds), key=lambda block: block.marks[0].number)), "second")


def _is_sound(line: _CaptionLine) -> bool:
    return bool(_SOUND.fullmatch(line.text))


def _lines(source: str) -> Iterator[_CaptionLine]:
    cues = list(_CUE.finditer(source))
    before = ""
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        start, end = (_seconds(*cue.groups()[at : at + 3]) for at in (0, 3))
        text = source[cue.end() : following.start() if following else None]
        if following:  # its number, with or without an empty line before it, or its name
            text = re.sub(r"(?:^|\n)\d+[ \t]*\n\Z|(?:^|\n)[ \t]*\n.+\n\Z", "", text)
        text = re.split(r"(?:^|\n)[ \t]*\n(?:NOTE|STYLE|REGION)\b", text, maxsplit=1)[0]
        voice, first = "", True
        for raw in _VOICE.sub(lambda match: f"\n{match[0]}", text).split("\n"):
            voice = clean(decode_entities(match[1])) if (match := _VOICE.search(raw)) else voice
            # Rolling captions repeat the line before.
            if (line := clean(decode_entities(_MARKUP.sub("", raw)))) and not (first and voice + line == before):
                yield _CaptionLine(start, end, line, voice)
                before, first = voice + line, False


def _seconds(hours: str | None, minutes: str, seconds: str) -> int:
    return int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)


def _turns(lines: list[_CaptionLine]) -> Iterator[Block | None]:
    openings = [_OPENING.match(line.text) for line in lines]
    names = Counter(opening["name"] for opening in openings if opening)
    # Where captions leave out full stops, only a capital shows that a sentence begins.
    punctuated = 5 * sum(ends_sentence(line.text) for line in lines) > len(lines)
    speaker, length = "", 0
    turn: list[_CaptionLine] = []
    for line, opening in zip(lines, openings, strict=True):
        assert opening is not None  # all of the pattern is optional
        name = opening["name"] or ""
        # "Remember this: ..." has the shape of a label too.
        if line.voice or not (names[name] > 1 or name.istitle() or name.isupper()):
            name = ""
        said = line.text[opening.end() if name else len(opening["turn"] or "") :]
        # A label holds until the next one. A voice holds only for its cue, and for the rest of its sentence.
        unvoiced = bool(turn and turn[-1].voice) and ends_sentence(turn[-1].text)
        now = line.voice or name or ("" if opening["turn"] or unvoiced else speaker)
        if turn:
            rests = line.start - turn[-1].end >= _PAUSE or length > _LONG_TURN
            begins = not punctuated and line.start > turn[-1].start and said[:2].istitle() and said[:2].isalpha()
            ended = begins or (rests and (ends_sentence(turn[-1].text) or not punctuated)) or length > 2 * _LONG_TURN
            if now != speaker or opening["turn"] or ended:
                yield _paragraph(speaker, turn)
                turn, length = [], 0
        speaker, length = now, length + len(said)
        turn.append(line._replace(text=said, voice=line.voice or (now if turn and turn[-1].voice else "")))
    yield _paragraph(speaker, turn)


def _paragraph(speaker: str, turn: list[_CaptionLine]) -> Block | None:
    spans = unwrap([Span(line.text, line.start)] for line in turn if line.text)
    label = [Span(f"{speaker}: ", turn[0].start)] if speaker and spans else []
    return make_block(Kind.PARAGRAPH, [*label, *spans])
