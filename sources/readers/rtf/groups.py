"""RTF's syntax: groups in braces, which hold control words and text."""

import re
import struct
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from sources.document import Unreadable

_TOKEN = re.compile(rb"\\([a-zA-Z]{1,32}+)(-?\d{1,10}+)? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]++)", re.S)
_DEEPEST = 100


class Control(NamedTuple):
    word: str
    value: int | None = None


@dataclass(eq=False, slots=True)
class Group:
    # A bytearray is text in its font's encoding, and a list is text in UTF-16 units.
    items: list["Group | Control | bytearray | list[int]"] = field(default_factory=list)

    @property
    def is_optional(self) -> bool:
        """A reader that does not know such a group must pass over it."""
        return self.items[:1] == [Control("*")]

    @property
    def name(self) -> str:
        first = next((item for item in self.items[:2] if item != Control("*")), None)
        return first.word if isinstance(first, Control) else ""

    @property
    def settings(self) -> dict[str, int | None]:
        return dict(item for item in self.items if isinstance(item, Control))

    def groups(self) -> list["Group"]:
        return [item for item in self.items if isinstance(item, Group)]

    def find_all(self, name: str) -> list["Group"]:
        """The outermost of that name, at any depth."""
        return [found for each in self.groups() for found in ([each] if each.name == name else each.find_all(name))]

    def text(self, encoding: str = "cp1252") -> str:
        return "".join(
            ("" if item.is_optional else item.text(encoding)) if isinstance(item, Group) else as_text(item, encoding)
            for item in self.items
            if not isinstance(item, Control)
        )


def as_text(piece: bytearray | list[int], encoding: str) -> str:
    if isinstance(piece, bytearray):
        return piece.decode(encoding, "replace")
    return b"".join(unit.to_bytes(2) for unit in piece).decode("utf-16-be", "replace")


def parse(data: bytes) -> Group:
    stack, fallback_lengths = [Group()], [1]
    position = data.index(b"{")
    # Programs fill in templates with UTF-8, whatever those declare.
    is_utf8 = data.decode(errors="ignore").encode() == data
    to_skip = 0  # After each Unicode character comes what older programs are to show for it.
    while token := _TOKEN.search(data, position):
        position, items = token.end(), stack[-1].items
        word, number, code, symbol, brace, text = token.groups()
        if brace == b"{":
            if len(stack) > _DEEPEST:
                raise Unreadable("The file's structure is nested too deeply to be read.")
            items.append(group := Group())
            stack.append(group)
            fallback_lengths.append(fallback_lengths[-1])
            to_skip = 0
        elif brace:
            if len(stack) > 2 or not data[position:].strip(b"\0\x1a\r\n\t }"):  # Programs write a brace too many.
                if len(stack) == 2:
                    return stack[1]
                del stack[-1], fallback_lengths[-1]
            to_skip = 0
        elif text or code or symbol in (b"\\", b"{", b"}"):
            text = text or symbol or bytes.fromhex(code.decode())
            text, to_skip = text[to_skip:], max(0, to_skip - len(text))
            if is_utf8 and not (code or text.isascii()):
                items.append(_units(text.decode(errors="replace")))
            elif items and isinstance(items[-1], bytearray):
                items[-1] += text
            elif text:
                items.append(bytearray(text))
        elif word == b"u" and number:
            if not (items and isinstance(items[-1], list)):
                items.append([])
            items[-1].append(int(number) % 0x10000)  # type: ignore[union-attr]
            to_skip = fallback_lengths[-1]
        elif word == b"uc":
            fallback_lengths[-1] = max(0, int(number or 1))
        elif word == b"bin":
            position += max(0, int(number or 0))
        else:
            items.append(_control(word or symbol, number))
            to_skip = 0
    raise Unreadable("The file is damaged, or was cut short: its text has no end.")


def _units(text: str) -> list[int]:
    encoded = text.encode("utf-16-be")
    return list(struct.unpack(f">{len(encoded) // 2}H", encoded))


@lru_cache(maxsize=10_000)  # A long file repeats a few of them millions of times.
def _control(word: bytes, number: bytes | None) -> Control:
    return Control("par" if word in (b"\n", b"\r") else word.decode("latin-1"), int(number) if number else None)
