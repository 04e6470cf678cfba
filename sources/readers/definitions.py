"""Rewrites a definition list as "Term: definition", since a definition quoted alone does not say what it defines."""

from dataclasses import replace

from sources.readers.tree import Element, TextNode


def join_definitions(element: Element) -> Element:
    nodes: list[Element | TextNode] = []
    for node in element.children:
        nodes.extend(node.children if isinstance(node, Element) and node.tag == "div" and not node.look else [node])
    joined = Element("div", element.number)
    label: list[Element | TextNode] = []
    term = None
    for node in filter(_matters, nodes):
        if isinstance(node, Element) and node.tag == "dt":
            term, label = node, _label(node)
        elif isinstance(node, Element) and node.tag == "dd" and label:
            if joined.children[-1] is term:
                joined.children.pop()
            node = replace(node, children=[*label, *_run_in(node)])
        joined.children.append(node)
    return joined


def _matters(node: Element | TextNode) -> bool:
    return isinstance(node, Element) or bool(node.text.strip())


def _label(term: Element) -> list[Element | TextNode]:
    name = term.text().strip()
    if not name or len(name) > 300 or term.look:
        return []
    children = list(term.children)
    while not _matters(children[-1]):
        children.pop()
    if isinstance(last := children[-1], TextNode):
        children[-1] = last._replace(text=last.text.rstrip())
    return [*children, TextNode(" " if name.endswith((":", "?")) else ": ", term.number)]


def _run_in(definition: Element) -> list[Element | TextNode]:
    """Lets the first paragraph continue the term's line."""
    first = next(filter(_matters, definition.children), None)
    if isinstance(first, Element) and first.tag == "p" and not first.look:
        return [*first.children, Element("p"), *(node for node in definition.children if node is not first)]
    return definition.children
