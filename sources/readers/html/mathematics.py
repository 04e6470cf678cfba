"""MathML, written on one line."""

from sources.readers.looks import exponent, fraction, index
from sources.readers.spans import Look
from sources.readers.tree import SKIP, Element, TextNode


def write_in_line(root: Element) -> None:
    formulas = [each for each in root.elements() if _name(each) == "math"]
    for element in formulas:
        element.children = [TextNode(_linear(element).strip(), element.number)]
    for parent in root.elements() if formulas else ():
        parts = [child for child in parent.children if isinstance(child, Element)]
        # Sites draw a formula from loose signs or as a picture, and keep its MathML out of sight beside that.
        if len(parts) == 2 and parts[1].attributes.get("aria-hidden") == "true" and _is_a_formula(parts[0]):
            parts[0].look &= ~Look.HIDDEN
            parent.children.remove(parts[1])


def _is_a_formula(element: Element) -> bool:
    return any(isinstance(node, Element) and _name(node) == "math" for node in (element, *element.children))


def _linear(node: Element | TextNode) -> str:
    if isinstance(node, TextNode):
        return node.text.strip()
    parts = [_linear(child) for child in node.children if isinstance(child, Element) or child.text.strip()]
    first, second, third, *_ = [*parts, "", "", ""]
    match _name(node):
        case "msup":
            return first + exponent(second)
        case "msub" | "munder":
            return first + index(second)
        case "msubsup" | "munderover":
            return first + index(second) + exponent(third)
        case "mfrac":
            return f" {fraction(first, second)} "
        case "msqrt":
            return f"√({''.join(parts)})"
        case "mroot":
            return f" {exponent(second)}√({first})"
        case "mfenced":
            return node.attributes.get("open", "(") + ", ".join(parts) + node.attributes.get("close", ")")
        case "mtable" | "mtr":
            return ("; " if _name(node) == "mtable" else " ").join(parts)
        case "mtext" | "mspace":
            return f" {' '.join(parts)} "
        case "annotation" | "annotation-xml" | "mphantom":
            return ""
    return "" if node.tag == SKIP else "".join(parts)


def _name(element: Element) -> str:
    return element.tag.rpartition(":")[2]
