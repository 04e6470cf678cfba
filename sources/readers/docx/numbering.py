"""The number that a paragraph shows. Word stores none: each comes from counting the paragraphs of its list."""

import re
from collections import defaultdict
from typing import NamedTuple

from sources.language.labels import letters, roman
from sources.readers.docx.package import Package, integer, is_on, value
from sources.readers.docx.styles import Styles
from sources.readers.spans import clean
from sources.readers.word_processors import ListPlace
from sources.readers.xml import Xml

_PLACEHOLDER = re.compile(r"%([1-9])")
_DEPTHS = range(9)
_LONGEST_LABEL = 40  # Labels are joined into a clause's number, which must fit in an index.


class _List(NamedTuple):
    instance: Xml | None
    abstract: Xml | None

    def setting(self, depth: int, name: str) -> str | None:
        own = value(self.instance, f"lvlOverride[@ilvl='{depth}']/lvl/{name}")
        return value(self.abstract, f"lvl[@ilvl='{depth}']/{name}") if own is None else own

    def start(self, depth: int) -> int:
        return integer(self.setting(depth, "start"), 1)


class Numbering:
    def __init__(self, package: Package, styles: Styles) -> None:
        roots = [part.root for part in package.related("numbering")]
        self._styles = styles
        self._lists = {node.get("numId"): node for root in roots for node in root.iter("num")}
        self._abstracts = {node.get("abstractNumId"): node for root in roots for node in root.iter("abstractNum")}
        self._counters: defaultdict[str | None, dict[int, int]] = defaultdict(dict)
        self._started: set[tuple[str, int]] = set()

    def count(self, paragraph: Xml) -> ListPlace | None:
        identifier = self._styles.of_paragraph(paragraph, "numPr/numId")
        if not identifier or identifier == "0":
            return None
        instance = self._lists.get(identifier)
        family = value(instance, "abstractNumId")
        if link := value(self._abstracts.get(family), "numStyleLink"):
            family = value(self._lists.get(self._styles.inherited(link, "pPr/numPr/numId")), "abstractNumId")
        numbered, counters = _List(instance, self._abstracts.get(family)), self._counters[family]
        depth = self._depth(paragraph, numbered)

        for deeper in [each for each in counters if each > depth]:
            if depth < integer(numbered.setting(deeper, "lvlRestart"), deeper):
                del counters[deeper]
        counters[depth] = counters[depth] + 1 if depth in counters else numbered.start(depth)
        for above in range(depth + 1):
            if above not in counters:  # Word counts a level that was skipped as begun.
                counters[above] = numbered.start(above)
            if (identifier, above) not in self._started:
                self._started.add((identifier, above))
                restart = value(instance, f"lvlOverride[@ilvl='{above}']/startOverride")
                counters[above] = integer(restart, counters[above])

        level = depth + 1
        if numbered.setting(depth, "numFmt") in (None, "bullet", "none"):
            return ListPlace(level, None)
        return ListPlace(level, counters[depth], _label(numbered, counters, depth))

    def _depth(self, paragraph: Xml, numbered: _List) -> int:
        """Unless the paragraph has a level of its own, it is at the level that names its style."""
        if value(paragraph, "pPr/numPr/ilvl") is None and (style := value(paragraph, "pPr/pStyle")):
            for depth in _DEPTHS:
                if numbered.setting(depth, "pStyle") == style:
                    return depth
        return max(0, min(integer(self._styles.of_paragraph(paragraph, "numPr/ilvl"), 0), _DEPTHS[-1]))


def _label(numbered: _List, counters: dict[int, int], depth: int) -> str:
    in_digits = is_on(numbered.setting(depth, "isLgl"))

    def written(placeholder: re.Match[str]) -> str:
        of = int(placeholder[1]) - 1
        number_format = numbered.setting(of, "numFmt")
        if in_digits and number_format != "decimalZero":
            number_format = "decimal"
        return _written(counters.get(of, numbered.start(of)), number_format)

    pattern = numbered.setting(depth, "lvlText") or f"%{depth + 1}."
    return clean(_PLACEHOLDER.sub(written, pattern[:_LONGEST_LABEL])[:_LONGEST_LABEL])


def _written(number: int, number_format: str | None) -> str:
    """Any other format, such as that of words or of another script, is written in digits."""
    match number_format:
        case "lowerLetter":
            return letters(number)
        case "upperLetter":
            return letters(number).upper()
        case "lowerRoman":
            return roman(number)
        case "upperRoman":
            return roman(number).upper()
        case "decimalZero":
            return f"{number:02}"
        case "none" | "bullet":
            return ""
        case _:
            return str(number)
