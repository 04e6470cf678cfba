"""Outlook often keeps an HTML message only inside RTF, with its tags in groups that RTF's readers pass over."""

from collections.abc import Iterator
from html import escape

from striprtf.striprtf import destinations, specialchars

from sources.readers.rtf.definitions import Definitions
from sources.readers.rtf.groups import Control, Group, as_text, parse


def wrapped_html(data: bytes) -> str:
    """Empty if the RTF was not made from HTML."""
    if rb"\fromhtml" not in data[:200]:
        return ""
    root = parse(data)
    return "".join(_pieces(root, Definitions(root), font=None, is_markup=False, is_only_for_rtf=False))


def _pieces(
    group: Group, definitions: Definitions, *, font: int | None, is_markup: bool, is_only_for_rtf: bool
) -> Iterator[str]:
    for item in group.items:
        if isinstance(item, Group):
            if item.name == "htmltag":
                yield from _pieces(item, definitions, font=font, is_markup=True, is_only_for_rtf=False)
            elif not item.is_optional and item.name not in destinations:
                yield from _pieces(item, definitions, font=font, is_markup=is_markup, is_only_for_rtf=is_only_for_rtf)
        elif not isinstance(item, Control):
            if is_markup:
                yield as_text(item, definitions.encoding)
            elif not is_only_for_rtf:
                yield escape(definitions.decode(item, font))
        elif item.word == "htmlrtf":
            is_only_for_rtf = item.value != 0
        elif item.word == "f":
            font = item.value
        elif not is_only_for_rtf:
            yield specialchars.get(item.word, "")
