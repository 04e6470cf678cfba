"""Markdown's footnotes, as a web page has them: a mark and a note that link to each other."""

from sources.readers.tree import Element, TextNode

_OPENING = "#opening"


def mark(name: str, number: int) -> Element:
    link = Element("a", number, {"id": f"mark{name}", "href": f"#{name}"}, [TextNode("*", number)])
    return Element("sup", number, children=[link])


def opening(name: str, number: int) -> Element:
    return Element(_OPENING, number, children=[Element("a", number, {"id": name, "href": f"#mark{name}"})])


def gather(root: Element) -> None:
    """Give each note the text that follows its opening. The parser takes a run of notes for one paragraph."""
    for parent in list(root.elements()):
        if not any(isinstance(child, Element) and child.tag == _OPENING for child in parent.children):
            continue
        children, parent.children, into = parent.children, [], parent
        for child in children:
            if isinstance(child, Element) and child.tag == _OPENING:
                child.tag, into = "div", child
                parent.children.append(child)
            else:
                into.children.append(child)
