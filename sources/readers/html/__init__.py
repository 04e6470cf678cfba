"""Web pages: their content as a browser shows it, with the site's furniture set aside."""

import re
from collections.abc import Callable
from typing import NamedTuple

from sources.document import Document
from sources.readers.decoding import decode, unfence
from sources.readers.flow import flatten
from sources.readers.html import controls, exports, footnotes, furniture, mathematics, panels, styles, wikis
from sources.readers.options import Options
from sources.readers.symbols import doubts_about_boxes, doubts_about_signs
from sources.readers.tags import feed, tokenize
from sources.readers.tree import Element, TreeBuilder

_CHARSET = re.compile(rb"""<(?:meta|\?xml)[^<>]{0,200}?(?:charset|encoding)\s*=\s*["']?([\w:.-]+)""", re.I)


class WebPage(NamedTuple):
    root: Element
    title: str
    holds: tuple[str, ...]
    is_an_export: bool  # of a word processor


def read(
    data: bytes, options: Options, linked_sheet: Callable[[str], str] | None = None, encoding: str = ""
) -> Document:
    """Where the page comes with its files, `linked_sheet` gives the stylesheet at an address."""
    declared = _CHARSET.search(data[:4096])
    source = decode(data, encoding or (declared[1].decode() if declared else ""))
    page = parse(unfence(source), options, linked_sheet)
    blocks = flatten(page.root, options)
    lost_signs = doubts_about_signs(blocks) if page.is_an_export else ()
    return Document(blocks, "line", title=page.title, holds=(*page.holds, *lost_signs))


def parse(source: str, options: Options, linked_sheet: Callable[[str], str] | None = None) -> WebPage:
    builder = TreeBuilder()
    for token in tokenize(source):
        feed(builder, token, token.offset + 1)
    holds = show(builder.root, options, linked_sheet)
    return WebPage(builder.root, furniture.set_aside(builder.root), holds, exports.is_an_export(builder.root))


def show(root: Element, options: Options, linked_sheet: Callable[[str], str] | None = None) -> tuple[str, ...]:
    """Make a tree say what a browser would show. Returns the holds for what could not be interpreted."""
    holds = styles.apply(root, options, linked_sheet)
    wikis.restore_meaning(root)
    panels.open_all(root)
    exports.restore_structure(root)
    footnotes.put_in_place(root)
    mathematics.write_in_line(root)
    holds += controls.write_as_text(root)
    return (*holds, *doubts_about_boxes(root))
