"""Word's equations, written on one line: 10⁴, (a + b)/2, √(x)."""

from collections.abc import Callable

from sources.readers.docx.package import is_on, value
from sources.readers.looks import exponent, fraction, index
from sources.readers.xml import Xml


def linear(equation: Xml, text_of_run: Callable[[Xml], str]) -> str:
    return _Equation(text_of_run).whole(equation)


class _Equation:
    def __init__(self, text_of_run: Callable[[Xml], str]) -> None:
        self.text_of_run = text_of_run

    def whole(self, node: Xml | None) -> str:
        text = ""
        for child in () if node is None else node:
            piece = self.piece(child)
            # Written close, 1 and ½ would be 11/2.
            is_apart = child.tag in ("f", "func", "nary") and text[-1:].isalnum()
            text += f" {piece}" if is_apart else piece
            if child.tag == "f" and (following := child.getnext()) is not None:
                text += " " * (following.findtext("t", "x")[:1].isalnum())
        return text.strip()

    def piece(self, node: Xml) -> str:
        def part(name: str) -> str:
            return self.whole(node.find(name))

        def setting(name: str, default: str) -> str:
            found = value(node, f"{node.tag!s}Pr/{name}")
            return default if found is None else found

        def rows(parent: Xml, separator: str) -> str:
            return separator.join(self.whole(each) for each in parent.iterfind("e"))

        match node.tag:
            case "r":
                return self.text_of_run(node)
            case "sSup" | "sSub" | "sSubSup":
                return part("e") + index(part("sub")) + exponent(part("sup"))
            case "sPre":
                return f" {index(part('sub'))}{exponent(part('sup'))}{part('e')}"
            case "f" if setting("type", "") == "noBar":
                return f"{part('num')}; {part('den')}"
            case "f":
                return fraction(part("num"), part("den"))
            case "rad":
                degree = "" if is_on(setting("degHide", "0")) else exponent(part("deg"))
                return f"{' ' * bool(degree)}{degree}√({part('e')})"
            case "d":
                return setting("begChr", "(") + rows(node, setting("sepChr", "|")) + setting("endChr", ")")
            case "nary":
                return f"{setting('chr', '∫')}{index(part('sub'))}{exponent(part('sup'))} {part('e')}"
            case "func":
                return f"{part('fName')} {part('e')}"
            case "limLow":
                return part("e") + index(part("lim"))
            case "limUpp":
                return part("e") + exponent(part("lim"))
            case "acc":
                return part("e") + setting("chr", "\u0302")
            case "bar":
                return part("e") + ("\u0305" if setting("pos", "") == "top" else "\u0332")
            case "eqArr":
                return rows(node, "; ").replace("&", "")
            case "m":
                return "; ".join(rows(row, ", ") for row in node.iterfind("mr"))
            case "phant" if not is_on(setting("show", "1")):
                return ""
            case "del" | "moveFrom":
                return ""
        return self.whole(node)
