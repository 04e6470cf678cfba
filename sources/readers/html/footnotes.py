"""Footnotes, which a page gathers at its end. There they would seem to be about its last heading."""

import re

from sources.readers.spans import UNMEANT, Look
from sources.readers.tree import BLOCKS, NOTE, Element, TextNode

_MARK = re.compile(r"\[?(?:\d{1,3}|[ivx]{1,5}|[*†‡]{1,3})\]?")


def put_in_place(root: Element) -> None:
    """Move each note to just after the text that refers to it. A note and its mark are known by linking each other."""
    links = [each for each in root.elements() if each.tag == "a" and each.attributes.get("href", "").startswith("#")]
    if len(links) < 2:
        return
    parents = {
        child: each for each in (root, *root.elements()) for child in each.children if isinstance(child, Element)
    }

    def around(element: Element) -> list[Element]:
        """From itself outwards."""
        return [element, *around(parents[element])] if element in parents else []

    marks: dict[tuple[str, str], Element] = {}  # by their own name and that of their target
    for link in links:
        target, names = link.attributes["href"][1:], [name for each in around(link)[:3] for name in _names(each)]
        if mark := next(filter(None, (marks.pop((target, name), None) for name in names)), None):
            note = next((each for each in around(link) if each.tag in BLOCKS), None)
            if note and _is_all_of_its_parent(note, parents[note], mark.attributes["href"][1:]):
                note = parents[note]
            if note and note not in around(mark) and (home := [each for each in around(mark) if each.tag in BLOCKS]):
                for each in around(mark):
                    note.look |= each.look & UNMEANT
                    note.look |= Look.STRUCK if each.tag in ("del", "s", "strike") else Look.PLAIN
                link.children, mark.children = [], []
                _move(note, home[0])
        elif _MARK.fullmatch(link.text().strip()):
            marks |= {(name, target): link for name in names}


def _names(element: Element) -> list[str]:
    return [element.attributes[key] for key in ("id", "name") if key in element.attributes]


def _is_all_of_its_parent(paragraph: Element, parent: Element, name: str) -> bool:
    """A note of several paragraphs has an element of its own, which is named for it."""
    return paragraph.tag == "p" and any(own and own in name for own in _names(parent))


def _move(note: Element, home: Element) -> None:
    moved = Element(NOTE, note.number, children=note.children, look=note.look)
    note.children = []
    if home.tag in ("p", "h1", "h2", "h3", "h4", "h5", "h6"):
        text: list[Element | TextNode] = [Element(home.tag, home.number, {}, home.children)]
        home.tag, home.children = "div", text
    home.children.append(moved)
