"""Turn a page's Markdown into Obsidian's. No query is made here."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import regex
import yaml
from markdown_it.common.utils import unescapeAll

from wiki.pages.markdown import INDENT, escape

# Markup in Obsidian alone: tags, block ids, mathematics, comments and highlights.
OWN_MARKUP = r"#(?=[^\s#])|[$^]|%(?=%)|(?<=%)%|=(?==)|(?<==)="
PIECE = regex.compile(
    r"(?P<kept>\\.|(?P<fence>`++).*?(?<!`)(?P=fence)(?!`))"
    r"|\[\[(?P<slug>[^|\\\]\s]+)(?P<bar>\\?\|)(?P<label>(?:\\.|[^\]\\])*)\]\]"
    r"|\[(?P<number>\(\d+\))\]\(#(?P<cited>claim-\w+)\)"
    r"|(?P<kept>\]\([^)\s]*\))"
    r"| ?\{#(?P<anchor>claim-\w+)\} ?"
    rf"|{OWN_MARKUP}"
)
HOME_AFTER_ANCHOR = regex.compile(r"( \{#claim-\w+\})( \(\[\[(?:\\.|[^\]\\])*\]\]\))$")  # of a gathered claim
OPENING = regex.compile(r"(?P<indent> *)(?P<marker>- |\d+\. )?")
NOT_IN_A_LABEL = str.maketrans("[]|<>`\\", "()/‹›'/")


def text(plain: str) -> str:
    """A source's words, which must stay words."""
    return regex.sub(rf"(\\.)|{OWN_MARKUP}", lambda found: found[1] or f"\\{found[0]}", escape(" ".join(plain.split())))


def link(target: str, label: str, bar: str = "|") -> str:
    """Obsidian knows no escapes inside a link."""
    label = regex.sub(r"%(?=%)", "% ", label.translate(NOT_IN_A_LABEL))
    return f"[[{target}]]" if label == target else f"[[{target}{bar}{label}]]"


def front_matter(properties: Mapping[str, Any]) -> str:
    given = {name: value for name, value in properties.items() if value}
    return f"---\n{yaml.safe_dump(given, allow_unicode=True, sort_keys=False, width=10_000)}---\n"


def converted(markdown: str, names: Mapping[str, str], mark: Callable[[str], str]) -> str:
    """`names` has each slug's note. `mark` gives what follows the claim with an anchor, such as its footnote."""
    return "\n".join(new for line in markdown.split("\n") for new in _lines(line, names, mark))


def _lines(line: str, names: Mapping[str, str], mark: Callable[[str], str]) -> Iterator[str]:
    """A block has one id, at its end, so each claim becomes a block. A table's row can have none."""
    is_row, claims, position = line.startswith("| "), [""], 0
    line = HOME_AFTER_ANCHOR.sub(r"\2\1", line)
    for found in PIECE.finditer(line):
        claims[-1] += line[position : found.start()]
        position = found.end()
        if not (anchor := found["anchor"]):
            claims[-1] += _piece(found, names)
        elif is_row:
            claims[-1] += f"{mark(anchor)} "
        else:
            claims[-1] += f"{mark(anchor)} ^{anchor}"
            claims.append("")
    claims[-1] += line[position:]
    yield claims[0]
    opening = OPENING.match(line)
    indent = opening["indent"] if opening else ""
    for claim in filter(None, claims[1:]):
        if opening and opening["marker"]:
            yield f"{indent}{INDENT}- {claim}"
        elif indent:
            yield f"{indent}- {claim}"  # within a list, only an item can be linked to
        else:
            yield from ("", claim)


def _piece(found: regex.Match[str], names: Mapping[str, str]) -> str:
    if found["slug"]:
        label = unescapeAll(found["label"])
        return link(names[found["slug"]], label, found["bar"]) if found["slug"] in names else text(label)
    if found["cited"]:
        return link(f"#^{found['cited']}", found["number"])
    return found["kept"] or f"\\{found[0]}"
