"""Which lines of a message are the earlier messages that it quotes. They are often just what it corrects."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sources.language.english import mail

_RULE = re.compile(r"[-_=*—]{5,}")
_ORIGINAL = re.compile(rf"[-_= ]*+(?:{mail.ORIGINAL_MESSAGE})[-_=: ]*+", re.I)
_FORWARDED = re.compile(rf"[-_= ]*+(?:{mail.FORWARDED_MESSAGE})[-_=: ]*+", re.I)
_WROTE = re.compile(rf"[- ]*+(?:{mail.WROTE})[- ]*+", re.I)
_ADDRESS_WROTE = re.compile(mail.ADDRESS_WROTE, re.I)
_NAMES_A_MESSAGE = re.compile(r"@|\d:\d\d|\d/\d|\b(?:19|20)\d\d\b")
_HEADER = re.compile(r"\*?([\w -]{1,12}?) ?[:：]\*?(.*)")
_HEADER_NAMES = mail.FROM | mail.SUBJECT | mail.OTHER_HEADERS
_MOST_WRAPPED = 3  # The lines over which one header, or one "On … wrote:", may run.
_MOST_HEADER_LINES = 40
_MOST_FORWARDS = 20
INLINE_ANSWERS = "The reply says that it answers inside the message that it quotes, which makes no claims."


class MailLine(NamedTuple):
    text: str  # It is never blank, and has no quote marks.
    depth: int  # The number of quotations that it is marked as being in.
    opens_history: bool = False  # The mail program's markup says that all from here on is history.


class History(NamedTuple):
    quoted: set[int]  # The places of the lines.
    holds: tuple[str, ...]


class _Introduction(NamedTuple):
    """The lines that stand above an earlier message."""

    end: int
    subject: str = ""
    says_forwarded: bool = False
    says_quoted: bool = False


def find_history(lines: Sequence[MailLine], subject: str, *, answers_another: bool) -> History:
    """A message that is passed on is content, though its own history is not."""
    quoted: set[int] = set()
    start = base = 0
    for _ in range(_MOST_FORWARDS):
        first, introduction = _first_earlier_message(lines, start, base)
        if introduction.end == len(lines):
            break
        own = " ".join(line.text for line in lines[start:first])
        is_forward = introduction.says_forwarded or re.match(mail.FORWARD_PREFIX, subject, re.I)
        is_reply = answers_another or re.match(mail.REPLY_PREFIX, subject, re.I)
        # Headers alone, in a message that answers none, introduce something like a memo.
        is_passed_on = is_forward or not (is_reply or introduction.says_quoted)
        is_all_there_is = not own and all(
            line.depth >= lines[introduction.end].depth for line in lines[introduction.end :]
        )
        if not (is_passed_on or (is_all_there_is and not is_reply)) or re.search(mail.DISOWNS, own, re.I):
            break
        quoted.update(range(first, introduction.end))
        start, base = introduction.end, lines[introduction.end].depth
        subject, answers_another = introduction.subject, False
    history, is_unmarked = _quoted_in_reply(lines, start, base)
    own = " ".join(line.text for at, line in enumerate(lines[start:], start) if at not in history)
    answers_inside = is_unmarked and re.search(mail.ANSWERS_INLINE, own, re.I)
    return History(quoted | history, (INLINE_ANSWERS,) if answers_inside else ())


def _quoted_in_reply(lines: Sequence[MailLine], start: int, base: int) -> tuple[set[int], bool]:
    """The quoted lines, and whether they end in history that has no marks, where an answer would not show."""
    quoted: set[int] = set()
    at = start
    while at < len(lines):
        if lines[at].depth > base:
            quoted.add(at)
            at += 1
        elif not (introduction := _introduction_at(lines, at)):
            at += 1
        elif introduction.end < len(lines) and lines[introduction.end].depth > base:
            quoted.update(range(at, at := introduction.end))
        else:
            return quoted | set(range(at, len(lines))), True
    return quoted, False


def _first_earlier_message(lines: Sequence[MailLine], start: int, base: int) -> tuple[int, _Introduction]:
    for at in range(start, len(lines)):
        if introduction := _introduction_at(lines, at):
            return at, introduction
        if lines[at].depth > base:
            return at, _Introduction(at, says_quoted=True)
    return len(lines), _Introduction(len(lines))


def _introduction_at(lines: Sequence[MailLine], start: int) -> _Introduction | None:
    at = start + bool(_RULE.fullmatch(lines[start].text) and start + 1 < len(lines))
    text = lines[at].text[:300]
    if (is_forwarded := bool(_FORWARDED.fullmatch(text))) or _ORIGINAL.fullmatch(text):
        end, subject = _headers_at(lines, at + 1) or (at + 1, "")
        return _Introduction(end, subject, says_forwarded=is_forwarded, says_quoted=not is_forwarded)
    if headers := _headers_at(lines, at):
        return _Introduction(*headers)
    if text.endswith(":") and _ADDRESS_WROTE.fullmatch(text):
        return _Introduction(at + 1, says_quoted=True)
    said = ""
    for end, line in enumerate(lines[at : at + _MOST_WRAPPED], at + 1):
        said = f"{said} {line.text[:500]}".strip()
        if said.rstrip("- ").endswith(":") and _WROTE.fullmatch(said) and _NAMES_A_MESSAGE.search(said):
            below = " ".join(each.text[:500] for each in lines[at + 1 : end])
            is_whole_below = any(map(_WROTE.fullmatch, (below, line.text[:500]))) and end > at + 1
            return None if is_whole_below else _Introduction(end, says_quoted=True)
        if said.endswith((".", "!", "?")):
            break
    return _Introduction(at + 1) if lines[start].opens_history else None


def _headers_at(lines: Sequence[MailLine], start: int) -> tuple[int, str] | None:
    """Where a copy of a message's headers ends, and the subject that it gives."""
    headers: dict[str, str] = {}
    end = start
    for at, line in enumerate(lines[start : start + _MOST_HEADER_LINES], start):
        header = _HEADER.match(line.text)
        if header and (name := header[1].lower()) in _HEADER_NAMES and name not in headers:
            headers[name], end = header[2].strip(), at + 1
        elif not headers or at - end + 1 >= _MOST_WRAPPED or not re.search(r"[@;]|^[^ ]+$", line.text):
            break
    subjects = [text for name, text in headers.items() if name in mail.SUBJECT]
    # A journey has a "From", a "To" and a "Date" too.
    is_mail = subjects or any("@" in text for text in headers.values())
    return (end, "".join(subjects[:1])) if len(headers) > 2 and headers.keys() & mail.FROM and is_mail else None
