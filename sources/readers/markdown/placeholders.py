"""Hides syntax that CommonMark lacks from the parser, which would otherwise take it apart.

Each piece is swapped for a placeholder, because only parsing shows whether it stands in prose, where it is
rendered, in a link's address, or in code, where it stays as written.
"""

import re
from collections.abc import Iterator

from sources.readers import EXTENSIONS
from sources.readers.markdown import footnotes
from sources.readers.markdown.templates import Rendering, render
from sources.readers.tree import Element, TextNode, skipped

# Noncharacters, which no text may contain.
_START, _END = "\ufdd0", "\ufdd1"
_PLACEHOLDER = re.compile(f"{_START}([0-9]+){_END}")
_INSIDE = r"(?:[^`{}\n]|\n(?![ \t]*\n)|\{(?!%)|(?<!%)\})"
_SYNTAX = re.compile(
    r"(?P<comment>\{%-?\s*+comment\s*+-?%\}(?P<remark>(?:[^{`]|\{(?!%-?\s*+(?:end)?comment))*+)"
    r"\{%-?\s*+endcomment\s*+-?%\}|\{#\s(?P<note>[^{}`#]*+)#\})"
    rf"|(?P<tag>\{{%{_INSIDE}*+(?<=%)\}}|\{{\{{(?:[^`{{}}\n]|\n(?![ \t]*\n))++\}}\}})"
    r"|(?P<attributes>\{:[^{}`\n]*+\}|\{ ?[#.][^\W\d][\w:.-]*+(?: [^{}`\n]*+)?\})"
    r"|(?P<footnote>^\[\^[^\[\]\s]++\]:)|(?P<mark>\[\^[^\[\]\s]++\](?!\())"
    # Formatters escape the bracket of a link whose address is a template tag, not seeing it as a link.
    r"|\\(?=\[[^\[\]]++\]\(\{[%{])"
    r"|(?<![\w%`])%%(?!%)(?P<aside>(?:[^%`]|%(?!%)|`[^`\n]++`)++)%%"
    r"|(?:^|[ ])\^(?:\d{6}|(?=[\d-]*+[A-Za-z])[A-Za-z\d-]{3,}+)[ \t]*+$"  # a block's id
    r"|(?P<callout>\[![A-Za-z]{3,12}\][+-]?(?![(\[]))"
    r"|(?P<embed>!)?\[\[(?P<page>[^\[\]|`\n]++)(?:\|(?P<label>[^\[\]`\n]++))?\]\](?!\()",
    re.M,
)
_MEDIA = re.compile(r"\.(?:avif|bmp|gif|jpe?g|png|svg|webp|flac|m4a|mp[34]|ogg|wav|mkv|mov|webm|canvas|base)$", re.I)
_CLOSER = re.compile(r"\{%-?\s*+end_?(\w+)|\{\{[<%]\s*+/\s*+([\w-]+)")
_RAW = re.compile(r"\{%-?\s*+(end)?raw\b")
_HIGHLIGHT = re.compile(r"^([ \t]*+)\{%-?\s*+(?:end)?highlight\b[^{}\n]*+\}[ \t]*+$", re.M)


class Placeholders:
    def __init__(self, source: str) -> None:
        source = _HIGHLIGHT.sub(r"\1~~~~", source.replace(_START, "").replace(_END, ""))
        paired = frozenset((liquid or hugo).lower() for liquid, hugo in _CLOSER.findall(source))
        self._pieces: list[tuple[str, Rendering]] = []
        self._numbers = [1]  # a tag that spans lines leaves fewer of them
        parts: list[str] = []
        position, number, raw = 0, 1, False
        for match in [*_SYNTAX.finditer(source), None]:
            parts.append(source[position : match.start() if match else None])
            count = parts[-1].count("\n")
            self._numbers.extend(range(number + 1, number + count + 1))
            if match:
                number += count + match[0].count("\n")
                position = match.end()
                switch = _RAW.match(match[0])
                rendering = Rendering(match[0]) if raw and not switch else _render(match, paired)
                raw = not switch[1] if switch else raw
                parts.append(f"{_START}{len(self._pieces)}{_END}")
                self._pieces.append((match[0], rendering))
        self.text = "".join(parts)

    def number(self, line: int) -> int:
        """The original's line, from 1, for a line of `text`, from 0."""
        return self._numbers[min(line, len(self._numbers) - 1)]

    def as_written(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda match: self._piece(match[1])[0], text)

    def as_target(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda match: self._piece(match[1])[1].target, text)

    def as_text(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda match: self._piece(match[1])[1].text, text)

    def as_nodes(self, text: str, number: int) -> Iterator[Element | TextNode]:
        for index, part in enumerate(_PLACEHOLDER.split(text)):
            rendering = self._piece(part)[1] if index % 2 else Rendering(part)
            if rendering.skipped:
                yield skipped(rendering.text, number, rendering.skipped)
            elif rendering.note:
                yield (footnotes.opening if rendering.ends_block else footnotes.mark)(rendering.note, number)
            elif rendering.ends_block:
                yield Element("p", number, children=[TextNode(rendering.text, number)])
            elif rendering.linked:
                yield Element("a", number, {"href": rendering.target}, [TextNode(rendering.text, number)])
            elif rendering.text:
                yield TextNode(rendering.text, number)

    def _piece(self, index: str) -> tuple[str, Rendering]:
        known = len(index) < 10 and int(index) < len(self._pieces)
        return self._pieces[int(index)] if known else ("", Rendering())


def _render(match: re.Match[str], paired: frozenset[str]) -> Rendering:
    if match["comment"] or match["aside"]:
        return Rendering(match["remark"] or match["note"] or match["aside"] or "", skipped="comment")
    if match["tag"]:
        return render(match["tag"], paired)
    if match["callout"]:
        return Rendering(f"{match['callout'].strip('[!]+-').capitalize()}: ")
    if match["page"]:
        return _wiki_link(match["page"].rstrip("\\").strip(), match["label"], is_embed=bool(match["embed"]))
    return Rendering(ends_block=bool(match["footnote"]), note=(match["footnote"] or match["mark"] or "").rstrip(":"))


def _wiki_link(target: str, label: str | None, *, is_embed: bool) -> Rendering:
    """An embedded note or document is a source of its own, so it is linked and not copied."""
    path, mark, section = target.partition("#")
    name = path.rpartition("/")[2]
    if is_embed and _MEDIA.search(name):
        return Rendering(label or target, skipped="image")
    shown = [name.removesuffix(".md"), "" if section.startswith("^") else section]
    if "." in name and not _MEDIA.search(name) and not name.lower().endswith(tuple(EXTENSIONS)):
        path += ".md"  # the ending of "Login.gov" is no extension
    return Rendering(label or " > ".join(filter(None, shown)) or target, path + mark + section, linked=True)
