"""The cascade: which of the CSS properties that bear on meaning each element has."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeGuard
from xml.etree import ElementTree

import cssselect2
import tinycss2

from sources.readers.tree import Element

Style = dict[str, str]
_Declarations = tuple[tuple[str, str, bool], ...]  # Each has a name, a value, and whether it is important.

_PROPERTIES = frozenset(
    "display visibility opacity transition animation transform color background background-color background-image "
    "position left top bottom text-indent vertical-align text-decoration text-decoration-line font-size font-weight "
    "font-family list-style list-style-type content".split()
)
_SHORT_NAMES = {
    "text-decoration-line": "text-decoration",
    "background-color": "background",
    "list-style-type": "list-style",
}
# Matching these takes time quadratic in an element's siblings. Pages use them for stripes and for what a click changes.
_COSTLY = re.compile(r"~(?!=)|:has\(|-of-type|\sof\s")
_WIDTH = re.compile(r"(min|max)-(?:device-)?width\s*+:\s*+(\d{1,5})[\d.]*+(r?em)?")
_SCREEN_WIDTH = 1280
_LONGEST_NESTED = 1000  # A selector can double in length with each level.
_VARIABLE = re.compile(r"var\(\s*+(--[\w-]++)\s*+(?:,\s*+((?:[^()]|\([^()]*+\))*+))?\)")
_DEEPEST_VARIABLE, _LONGEST_VALUE = 6, 200  # Variables may name each other, and in a circle.
# A saved page often lacks its stylesheet, and these classes mean the same nearly everywhere.
_CUSTOMARY = """
    .hidden:not([class*=":"]), .d-none:not([class*="d-sm-"]):not([class*="d-md-"]):not([class*="d-lg-"]),
    .is-hidden { display: none }
    .line-through, .strikethrough, .strike, .text-decoration-line-through { text-decoration: line-through }
"""
_CUSTOMARY_CLASS = re.compile(r"hidden|d-none|line-through|strike")


def styles_of(root: Element, linked_sheet: Callable[[str], str] | None) -> dict[Element, Style]:
    elements = list(root.elements())
    sheets = [sheet for element in elements if (sheet := _sheet_of(element, linked_sheet))]
    if any(_CUSTOMARY_CLASS.search(element.attributes.get("class", "")) for element in elements):
        sheets.insert(0, _CUSTOMARY)
    matched = _match(root, sheets) if sheets else {}
    styles = {}
    for element in elements:
        own = _inline(element.attributes["style"]) if "style" in element.attributes else ()
        if declarations := [*matched.get(element, ()), *own]:
            styles[element] = {name: value for name, value, _ in sorted(declarations, key=lambda each: each[2])}
    _fill_in_variables(root, styles, {name: value for name, value, _ in matched.get(root, ())})
    return styles


def _fill_in_variables(element: Element, styles: dict[Element, Style], inherited: Style) -> None:
    style = styles.get(element, {})
    own = {name: value for name, value in style.items() if name.startswith("--")}
    variables = inherited | own if own else inherited
    for name, value in style.items():
        if "var(" in value and name not in own:
            style[name] = _filled_in(value, variables)
    for child in element.children:
        if isinstance(child, Element):
            _fill_in_variables(child, styles, variables)


def _filled_in(value: str, variables: Style) -> str:
    """A variable that is set nowhere, as when a linked sheet is not at hand, stays as it is written."""
    for _ in range(_DEEPEST_VARIABLE):
        if len(value) <= _LONGEST_VALUE:
            value = _VARIABLE.sub(lambda use: variables.get(use[1], use[2] or use[0])[:_LONGEST_VALUE], value)
    return value


def links_to_a_sheet(element: Element) -> bool:
    return element.tag == "link" and element.attributes.get("rel", "").lower() == "stylesheet"


def _sheet_of(element: Element, linked_sheet: Callable[[str], str] | None) -> str:
    if element.tag not in ("style", "link") or not _is_for_screens(element.attributes.get("media", "")):
        return ""
    if linked_sheet and links_to_a_sheet(element):
        return linked_sheet(element.attributes.get("href", ""))
    return element.attributes.get("rules", "")


def _match(root: Element, sheets: list[str]) -> dict[Element, list[tuple[str, str, bool]]]:
    matcher = cssselect2.Matcher()
    for sheet in sheets:
        for selector, declarations in _rules(sheet):
            matcher.add_selector(selector, declarations)
    originals: dict[ElementTree.Element, Element] = {}

    def mirrored(element: Element) -> ElementTree.Element:
        copy = ElementTree.Element(element.tag, element.attributes)
        originals[copy] = element
        copy.text = "x" if element.children else None  # For `:empty`.
        copy.extend([mirrored(child) for child in element.children if _is_a_tag(child)])
        return copy

    return {
        originals[wrapper.etree_element]: [each for *_, declarations in found for each in declarations]
        for wrapper in cssselect2.ElementWrapper.from_html_root(mirrored(root)).iter_subtree()
        if (found := matcher.match(wrapper))
    }


def _is_a_tag(node: object) -> TypeGuard[Element]:
    return isinstance(node, Element) and not node.tag.startswith("#")


@lru_cache(maxsize=8)  # A book's chapters share their sheets.
def _rules(sheet: str) -> list[tuple[Any, _Declarations]]:
    return list(_compiled(tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True)))


def _compiled(rules: Iterable[Any]) -> Iterator[tuple[Any, _Declarations]]:
    for rule in rules:
        if rule.type == "at-rule" and rule.content and rule.lower_at_keyword in ("media", "layer", "supports"):
            if _applies(rule.lower_at_keyword, tinycss2.serialize(rule.prelude)):
                yield from _compiled(tinycss2.parse_rule_list(rule.content, skip_comments=True, skip_whitespace=True))
        elif rule.type == "qualified-rule":
            yield from _with_nested(rule.prelude, rule.content)


def _with_nested(prelude: list[Any], content: list[Any]) -> Iterator[tuple[Any, _Declarations]]:
    declarations = _declarations(content)
    marker = tuple(("marker", value, weight) for name, value, weight in declarations if name == "content")
    for selector in _selectors(prelude) if declarations else ():
        if not selector.pseudo_element:
            yield selector, declarations
        elif marker and selector.pseudo_element in ("before", "marker"):
            yield selector, marker
    if any(token.type == "{} block" for token in content):
        outer = f":is({tinycss2.serialize(prelude)})"
        for rule in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule":
                own = (tinycss2.serialize(tokens) for tokens in _between_commas(rule.prelude))
                whole = ",".join(each.replace("&", outer) if "&" in each else f"{outer} {each}" for each in own)
                if len(whole) <= _LONGEST_NESTED:
                    yield from _with_nested(tinycss2.parse_component_value_list(whole), rule.content)


def _applies(keyword: str, condition: str) -> bool:
    if keyword == "supports":  # A current browser supports whatever a page asks about.
        return not condition.strip().lower().startswith("not")
    return keyword == "layer" or _is_for_screens(condition)


def _selectors(prelude: list[Any]) -> Iterator[Any]:
    """One at a time, so that one which the library does not know spoils no other."""
    for tokens in _between_commas(prelude):
        try:
            compiled = [] if _COSTLY.search(tinycss2.serialize(tokens)) else cssselect2.compile_selector_list(tokens)
        except (cssselect2.SelectorError, SyntaxError, RecursionError):
            continue
        yield from compiled


def _between_commas(tokens: list[Any]) -> Iterator[list[Any]]:
    commas = [at for at, token in enumerate(tokens) if token == ","]
    return (tokens[before + 1 : after] for before, after in pairwise([-1, *commas, len(tokens)]))


@lru_cache(maxsize=4096)
def _inline(style: str) -> _Declarations:
    return _declarations(style)


def _declarations(content: Any) -> _Declarations:
    return tuple(
        (
            _SHORT_NAMES.get(each.lower_name, each.lower_name),
            tinycss2.serialize(each.value).strip().lower(),
            each.important,
        )
        for each in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True)
        if each.type == "declaration" and (each.lower_name in _PROPERTIES or each.name.startswith("--"))
    )


def _is_for_screens(media: str) -> bool:
    """Whether a media query holds on a desk's screen."""
    return any(map(_holds, media.lower().split(",")))


def _holds(query: str) -> bool:
    limits = _WIDTH.findall(query)
    if re.search(r"\b(?:print|speech|not|amzn)\b", query) or query.count("(") > len(limits):
        return False
    widths = ((bound, int(size) * (16 if in_ems else 1)) for bound, size, in_ems in limits)
    return all(width <= _SCREEN_WIDTH if bound == "min" else width >= _SCREEN_WIDTH for bound, width in widths)
