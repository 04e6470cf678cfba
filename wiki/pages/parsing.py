"""Turn the Markdown that an event stores back into a page's tree. Nothing else reads that Markdown.

Markdown does not record where a sentence without an anchor ends, so such a sentence is read as the opening of the next
one. Nor does it set an unlinked name or a key value apart from the text around it. All else comes back as written.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from wiki.pages.tree import (
    DISPUTED,
    FOLDED,
    ClaimLink,
    ClaimText,
    Code,
    Emphasis,
    Inline,
    ListItem,
    PageBlock,
    PageLink,
    PageRow,
    PageSentence,
    PageTable,
    PageTree,
    Paragraph,
    Phrase,
    Prose,
    Reference,
    Section,
    WebLink,
    in_lists,
    in_sections,
    plain_text,
)

# The syntax that pages add to Markdown. The tokeniser tries these only where a token can start.
WIKI_LINK = re.compile(r"\[\[([^|\]\s]+)\|((?:\\.|[^\]\\])*)\]\]")
ANCHOR = re.compile(r"\{#(claim-\w+)\}")
LIST_MARKER = re.compile(r"(?:-|(-?\d+)\.) (?:\*\*((?:\\.|[^*\\])+)\*\* )?")


def parse_page(markdown: str) -> PageTree:
    blocks: list[PageBlock] = []
    for is_prose, run in groupby(_top_level(_TOKENISER.parse(markdown)), key=lambda tokens: tokens[0].type == "inline"):
        if is_prose:
            blocks += in_lists(_indented(token) for (token,) in run)
        else:
            blocks += (_table(tokens) if tokens[0].type == "table_open" else _heading(tokens) for tokens in run)
    return PageTree(in_sections(blocks))


def _top_level(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Yield the tokens of each heading, table, paragraph and item."""
    block = []
    for token in tokens:
        block.append(token)
        if token.level == 0 and token.nesting != 1:
            yield block
            block = []


def _heading(tokens: Sequence[Token]) -> Section:
    opening, words, _ = tokens
    heading = _sentences(words)[0].phrase
    if words.content.endswith(FOLDED):  # In a source's own heading, the brace would be escaped.
        return Section(len(opening.markup), (plain_text(heading).removesuffix(FOLDED),), is_folded=True)
    return Section(len(opening.markup), heading)


def _indented(token: Token) -> tuple[int, Paragraph | ListItem]:
    paragraph = Paragraph(tuple(_sentences(token)))
    node = ListItem(paragraph, token.meta["ordinal"], label=token.meta["label"]) if token.meta["is_item"] else paragraph
    return token.meta["indentation"], node


def _table(tokens: Sequence[Token]) -> PageTable:
    rows: list[list[PageSentence]] = []
    for token in tokens:
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(_sentences(token)[0])
    header, *body = rows
    return PageTable(tuple(plain_text(cell.phrase) for cell in header), tuple(map(_row, body)))


def _row(cells: Sequence[PageSentence]) -> PageRow:
    """A row ends with the cell that holds its marks. Any cells after that one only fill the table's width."""
    phrases = []
    for cell in cells:
        phrases.append(cell.phrase)
        if isinstance(cell, ClaimText):
            return PageRow(tuple(phrases), cell.anchor, cell.is_disputed)
        if cell.references:
            return PageRow(tuple(phrases), "", references=cell.references)
    return PageRow(tuple(phrases), "")


def _sentences(token: Token) -> list[PageSentence]:
    """Divide a run of text after each claim's marks, and after the references of each written sentence."""
    sentences: list[PageSentence] = []
    pending: list[Inline] = []
    for piece in _pieces(token.children or ()):
        if isinstance(piece, Inline):
            pending.append(piece)
            continue
        phrase, pending = _trimmed(pending), []
        match sentences[-1:], piece:
            case [Prose() as cited], Prose() if not phrase:
                sentences[-1] = replace(cited, references=cited.references + piece.references)
            case [ClaimText(anchor="") as disputed], ClaimText() if not phrase:
                sentences[-1] = replace(disputed, anchor=piece.anchor)
            case _:
                sentences.append(replace(piece, phrase=phrase))
    rest = _trimmed(pending)
    match sentences[-1:], rest:
        case [ClaimText() as claim], ("(", PageLink() as home, ")"):
            sentences[-1] = replace(claim, home=home)
        case _ if rest or not sentences:
            sentences.append(Prose(rest))
    return sentences


def _pieces(tokens: Sequence[Token]) -> Iterator[Inline | PageSentence]:
    """Yield the inline nodes. A mark that ends a sentence comes as a sentence that has no words yet."""
    remaining = iter(tokens)
    for token in remaining:
        text = token.content
        if token.nesting == 1:
            text = "".join(inner.content for inner in takewhile(lambda inner: inner.nesting != -1, remaining))
        address = str(token.attrs.get("href", ""))
        match token.type:
            case "anchor":
                yield ClaimText((), text)
            case "em_open":
                yield ClaimText((), "", is_disputed=True) if text == DISPUTED else Emphasis(text)
            case "link_open" if address.startswith("#"):
                yield Prose((), (Reference(address[1:], text),))
            case "link_open":
                yield WebLink(address, text)
            case "wiki_link" if token.info.startswith("#"):
                yield ClaimLink(token.info[1:], text)
            case "wiki_link":
                yield PageLink(token.info, text)
            case "code_inline":
                yield Code(text)
            case "hardbreak":
                yield Code("\n")
            case "softbreak":
                yield "\n"
            case _:
                yield text


def _trimmed(pieces: Sequence[Inline]) -> Phrase:
    """Join neighbouring text and neighbouring lines of code, and drop the spaces that divide sentences."""
    joined: list[Inline] = []
    for kind, run in groupby(pieces, key=type):
        if kind is str:
            joined.append(plain_text(tuple(run)))
        elif kind is Code:
            joined.append(Code(plain_text(tuple(run))))
        else:
            joined += run
    if joined and isinstance(joined[0], str):
        joined[0] = joined[0].removeprefix(" ")
    if joined and isinstance(joined[-1], str):
        joined[-1] = joined[-1].removesuffix(" ")
    return tuple(piece for piece in joined if piece)


def _prose_rule(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a paragraph or an item, with its indentation.

    CommonMark's own lists would not do. They cannot open with step 2 under an item, as a list does whose first step
    was withdrawn, and they expect more indentation under item 100 than under item 99.
    """

    def marker_at(line: int) -> re.Match[str] | None:
        return LIST_MARKER.match(state.src, state.bMarks[line] + state.tShift[line])

    state.line = start + 1
    while state.line < end and not state.isEmpty(state.line) and not marker_at(state.line):
        state.line += 1
    marker = marker_at(start)
    token = state.push("inline", "", 0)
    token.content = state.src[marker.end() if marker else state.bMarks[start] : state.eMarks[state.line - 1]].strip()
    ordinal = int(marker[1]) if marker and marker[1] else None
    label = unescapeAll(marker[2] or "") if marker else ""
    token.meta = {"indentation": state.sCount[start], "is_item": bool(marker), "ordinal": ordinal, "label": label}
    return True


def _link_or_anchor_rule(state: StateInline, silent: bool) -> bool:
    if found := WIKI_LINK.match(state.src, state.pos, state.posMax):
        kind, slug, content = "wiki_link", found[1], unescapeAll(found[2])
    elif found := ANCHOR.match(state.src, state.pos, state.posMax):
        kind, slug, content = "anchor", "", found[1]
    else:
        return False
    if not silent:
        token = state.push(kind, "", 0)
        token.info, token.content = slug, content
    state.pos = found.end()
    return True


class _Tokeniser(MarkdownIt):
    """It knows only the syntax that pages are written in, so raw HTML and images are text to it."""

    def __init__(self) -> None:
        super().__init__("zero")
        self.enable(["heading", "table", "newline", "escape", "backticks", "emphasis", "link"])
        self.block.ruler.at("paragraph", _prose_rule)
        self.inline.ruler.before("link", "link_or_anchor", _link_or_anchor_rule)

    def normalizeLink(self, url: str) -> str:
        """Keep an address as the page had it."""
        return url


_TOKENISER = _Tokeniser()
