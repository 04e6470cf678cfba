"""MathML, written on one line."""

from sources.readers.looks import exponent, fraction, index
from sources.readers.tree import SKIP, Element, TextNode


def write_in_line(root: Element) -> None:
    for element in [each for each in root.elements() if _name(each) == "math"]:
        element.children = [TextNode(_linear(element).strip(), element.number)]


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
