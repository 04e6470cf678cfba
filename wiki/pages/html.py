"""Write a page's tree as HTML. All of its text is escaped, so a source's words can only be words."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from itertools import groupby
from typing import NamedTuple, assert_never

from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify

from wiki.pages.tree import (
    DISPUTED,
    ClaimLink,
    ClaimText,
    Code,
    Emphasis,
    Inline,
    ItemList,
    KeyValue,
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
    UnlinkedName,
    WebLink,
    plain_text,
)

# A page has hundreds of marks and a reader opens few, so each fetches its quotes when it is opened.
MARK = (
    '<button type="button" class="mark" id="{anchor}" popovertarget="for-{anchor}" aria-label="Citation {number}"'
    ' hx-get="{url}" hx-target="#for-{anchor}" hx-trigger="click once">{number}</button>{badges}'
    '<span popover class="popup" id="for-{anchor}"><a href="{url}">Show the evidence</a></span>'
)
RESTRICTED = "only "  # opens the flag of a claim that not everyone may read
# A written sentence has one mark, which opens the quotes of all that it cites. It stays with the last word, since at
# the start of a line it would seem to belong to the next sentence.
WRITTEN_MARK = (
    '<span class="attached">&nbsp;<button type="button" class="mark" popovertarget="quotes-{number}"'
    ' aria-label="Citation {number}">{number}</button>{badges}'
    '<span popover class="popup" id="quotes-{number}">{quotes}</span></span>'
)
QUOTE = '<span class="quoted" hx-get="{url}" hx-target="this" hx-trigger="intersect once">{link}</span>'
DAY = re.compile(r"\d{4}-\d\d-\d\d")  # A narrow column would break it at its hyphens.


class PageHtml(NamedTuple):
    html: SafeString
    sections: dict[str, str]  # The main headings, by their ids.


def to_html(
    tree: PageTree,
    flags: Mapping[str, Sequence[str]],
    *,
    page_url: Callable[[str], str],
    claim_url: Callable[[str], str],
) -> PageHtml:
    """`flags` and `claim_url` go by a claim's anchor, and `page_url` by a page's slug."""
    writer = _HtmlWriter(flags, page_url, claim_url)
    return PageHtml(mark_safe(writer.blocks(tree.blocks)), writer.sections)


class _HtmlWriter:
    def __init__(
        self, flags: Mapping[str, Sequence[str]], page_url: Callable[[str], str], claim_url: Callable[[str], str]
    ) -> None:
        self.flags, self.page_url, self.claim_url = flags, page_url, claim_url
        self.sections: dict[str, str] = {}
        self.marks_written = 0

    def blocks(self, blocks: Iterable[PageBlock]) -> str:
        return "".join(map(self.block, blocks))

    def block(self, block: PageBlock) -> str:
        match block:
            case Section(is_folded=True):
                summary = f"<summary>{self.phrase(block.heading)}</summary>"
                return f'<details class="fold">{summary}\n{self.blocks(block.blocks)}</details>\n'
            case Section():
                return self.heading(block) + self.blocks(block.blocks)
            case Paragraph():
                return f"<p>{self.paragraph(block)}</p>\n"
            case ItemList():
                runs = groupby(block.items, key=lambda item: item.ordinal is None)
                return "".join(self.items(list(run), "ul" if are_bullets else "ol") for are_bullets, run in runs)
            case PageTable():
                return self.table(block)
            case _:
                assert_never(block)

    def heading(self, section: Section) -> str:
        if section.level != 2:
            return f"<h{section.level}>{self.phrase(section.heading)}</h{section.level}>\n"
        title = plain_text(section.heading)
        name = f"section-{slugify(title, allow_unicode=True)}"
        if name in self.sections:
            name = f"{name}-{len(self.sections)}"
        self.sections[name] = title
        return f'<h2 id="{name}">{self.phrase(section.heading)}</h2>\n'

    def items(self, items: Sequence[ListItem], tag: str) -> str:
        """If any item has a second paragraph, all are spaced as paragraphs. A step keeps its source's number."""
        is_spaced = any(isinstance(block, Paragraph) for item in items for block in item.blocks)
        written = []
        for item in items:
            number = "" if item.ordinal is None else f' value="{item.ordinal}"'
            opening = self.block(item.opening) if is_spaced else self.paragraph(item.opening)
            if item.label:
                written.append(self.clause(item, opening))
                continue
            written.append(f"<li{number}>{opening}\n{self.blocks(item.blocks)}</li>\n")
        return f"<{tag}>\n{''.join(written)}</{tag}>\n"

    def clause(self, item: ListItem, opening: str) -> str:
        words = f"<div>{opening}\n{self.blocks(item.blocks)}</div>"
        return f'<li class="clause"><span>{escape(item.label)}</span> {words}</li>\n'

    def table(self, table: PageTable) -> str:
        header = "".join(f"<th>{escape(column)}</th>\n" for column in table.columns)
        body = "".join(self.row(row, len(table.columns)) for row in table.rows)
        return f"<table>\n<thead>\n<tr>\n{header}</tr>\n</thead>\n<tbody>\n{body}</tbody>\n</table>\n"

    def row(self, row: PageRow, width: int) -> str:
        cells = [self.phrase(cell) for cell in row.cells]
        cells[-1] += self.marks(row) + self.references(row.references)
        cells += [""] * (width - len(cells))
        openings = ('<td class="unbroken">' if DAY.fullmatch(cell) else "<td>" for cell in cells)
        return "<tr>\n" + "".join(f"{td}{cell}</td>\n" for td, cell in zip(openings, cells, strict=True)) + "</tr>\n"

    def paragraph(self, paragraph: Paragraph) -> str:
        return " ".join(map(self.sentence, paragraph.sentences))

    def sentence(self, sentence: PageSentence) -> str:
        match sentence:
            case ClaimText():
                home = f' <span class="home">{self.inline(sentence.home)}</span>' if sentence.home else ""
                return self.phrase(sentence.phrase) + self.marks(sentence) + home
            case Prose():
                return self.phrase(sentence.phrase) + self.references(sentence.references)
            case _:
                assert_never(sentence)

    def marks(self, claim: ClaimText | PageRow) -> str:
        flags = self.flags.get(claim.anchor, ())
        # Where a badge says that the claim is disputed, a note would say it twice.
        note = f" <em>{DISPUTED}</em>" if claim.is_disputed and "disputed" not in flags else ""
        if not claim.anchor:
            return note
        self.marks_written += 1
        badges = _badges(flags)
        url = escape(self.claim_url(claim.anchor))
        return f"{note} {MARK.format(anchor=escape(claim.anchor), number=self.marks_written, url=url, badges=badges)}"

    def references(self, references: Sequence[Reference]) -> str:
        """A written sentence is as much in doubt as the claims that it cites."""
        if not references:
            return ""
        self.marks_written += 1
        flags = dict.fromkeys(flag for reference in references for flag in self.flags.get(reference.anchor, ()))
        urls = (self.claim_url(reference.anchor) for reference in references)
        quotes = "".join(QUOTE.format(url=escape(url), link=_link(url, "Show the evidence")) for url in urls)
        return WRITTEN_MARK.format(number=self.marks_written, badges=_badges(flags), quotes=quotes)

    def phrase(self, phrase: Phrase) -> str:
        return "".join(map(self.inline, phrase))

    def inline(self, inline: Inline) -> str:
        match inline:
            case str():
                return escape(inline)
            case UnlinkedName():
                return escape(inline.text)
            case KeyValue():
                return f"<strong>{escape(inline.text)}</strong>"
            case PageLink():
                return _link(self.page_url(inline.slug), inline.text)
            case ClaimLink():
                return _link(f"#{inline.anchor}", inline.text)
            case WebLink():
                return _link(inline.address, inline.text)
            case Emphasis():
                return f"<em>{escape(inline.text)}</em>"
            case Code():
                return "<br>\n".join(f"<code>{escape(line)}</code>" for line in inline.text.split("\n"))
            case _:
                assert_never(inline)


def _badges(flags: Iterable[str]) -> str:
    kinds = (("restricted" if flag.startswith(RESTRICTED) else flag, flag) for flag in flags)
    return "".join(f' <span class="badge {kind}">{escape(flag)}</span>' for kind, flag in kinds)


def _link(address: str, text: str) -> str:
    return f'<a href="{escape(address)}">{escape(text)}</a>'
