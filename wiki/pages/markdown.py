"""Lay claims out as a page of Markdown, with [[links]] and {#claim-…} anchors. No query is made here."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, repeat
from typing import Any, NamedTuple
from urllib.parse import quote

import regex

from sources.language.english.words import PREPOSITIONS
from wiki.models import Evidence

# Sources' text stays text: whatever Markdown could read as markup is escaped.
MARKUP = re.compile(r"[\\`*\[\]<|{~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
MAYBE_MARKUP = re.compile(r"[\\`*\[\]<|{~_&]")  # far quicker to look for
BLOCK_MARKUP = regex.compile(r"^(?:[#>+=-]|\d+\K[.)](?=\s|$))")
WEB_ADDRESS = regex.compile(r"https?://|mailto:|tel:", regex.I)
NAME = "\ue000"  # stands for the page's name in the patterns below
OPENS_A_CLAUSE = rf"\W*(?:note: )?(?:if|once|when|while|because|although|{'|'.join(sorted(PREPOSITIONS))})\b"
# The ways to say what something is, the plainest first.
DEFINITIONS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"^(?:An? |The )?{NAME}(?: \([^)]*\))?,? "
        r"(?:is (?:an?|the|our|what|where|how|used)|means|stands for|refers to)\b",
        rf"^{NAME} \|",
        rf"(?:^|: ){NAME}(?: \([^)]*\))?: (?:an?|the|this|our) ",
        # After an opening clause, the comma only ends that clause: "If you booked in Concur, the trip is listed".
        rf"^(?!{OPENS_A_CLAUSE}[^,]*{NAME}\*?,).*{NAME}\*?, (?:the|our|an?|which is|\w+['’]s) ",
        rf"^(?:An? |The |Your )?{NAME} (?:will help|helps|lets|allows|provides|offers)\b",
        rf"{NAME} \((?-i:[A-Z]{{2,}})s?\)|\({NAME}\)",
    )
]
MAX_UNDIVIDED = 6  # gathered claims from one page, before its own sections divide them
INDENT = "    "


class Target(NamedTuple):
    id: int
    slug: str
    title: str


@dataclass(frozen=True)
class Entry:
    evidence: Evidence
    home: Target
    names: list[tuple[str, Target | None]]  # words of the claim, and the pages that they name
    disputed: bool


class FiledAnswer(NamedTuple):
    claims: set[int]
    result: str
    is_stale: bool


def page_markdown(
    page: Target,
    entries: list[Entry],
    family: list[Target],
    answer: FiledAnswer | None,
    lead: Sequence[Mapping[str, Any]],
) -> tuple[str, list[Target]]:
    """The page, and the pages that it links to. `family` holds the other parts of a long source."""
    writer = _Writer(page)
    own = [entry for entry in entries if entry.home == page]
    cited = [entry for entry in entries if entry.home != page and answer and entry.evidence.claim_id in answer.claims]
    gathered = [entry for entry in entries if entry.home != page and not (cited and entry in cited)]
    writer.heading(1, escape(page.title))
    if answer:
        writer.filed_answer(answer, cited)
    writer.own_claims(own)
    if family:
        writer.heading(2, "Other parts")
        writer.blocks.append("\n".join(f"- {writer.link(part)}" for part in family))
    if gathered and own:
        writer.heading(2, "Mentioned elsewhere")
    writer.gathered_claims(gathered, level=3 if own else 2)
    if lead:
        writer.blocks.insert(1, _lead(lead, writer.anchored))
    return "\n\n".join(writer.blocks) + "\n", list(writer.linked)


def escape(text: str) -> str:
    return _escape_opening(_escape_inline(text))


def wiki_link(slug: str, label: str) -> str:
    return f"[[{slug}|{_escape_inline(label)}]]"


def _escape_inline(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", text) if MAYBE_MARKUP.search(text) else text


def _escape_opening(text: str) -> str:
    return text if text[:1].isalpha() else BLOCK_MARKUP.sub(r"\\\g<0>", text, count=1)


def _lead(sentences: Sequence[Mapping[str, Any]], numbers: Mapping[str, int]) -> str:
    """Each sentence links to the claims that it cites, by their numbers on the page."""
    return " ".join(
        " ".join([escape(sentence["text"]), *(f"[({numbers[a]})](#{a})" for a in sentence["anchors"])])
        for sentence in sentences
    )


def _position(entry: Entry) -> tuple[int, int, int, int, int]:
    row = entry.evidence
    return row.source_id, row.block, row.start, row.revision_id, row.wording.layout.get("part", 0)


def _by_section(entries: Iterable[Entry], depth: int | None = None) -> dict[tuple[str, ...], list[Entry]]:
    sections = defaultdict(list)
    for entry in sorted(entries, key=_position):
        sections[tuple(entry.evidence.wording.section[:depth])].append(entry)
    return dict(sorted(sections.items(), key=lambda section: bool(section[0])))


class _Writer:
    def __init__(self, page: Target) -> None:
        self.page = page
        self.blocks: list[str] = []
        self.linked: dict[Target, None] = {}
        self._linked_in_section: set[Target] = set()
        self.anchored: dict[str, int] = {}  # with its number on the page

    def heading(self, level: int, text: str) -> None:
        self.blocks.append(f"{'#' * min(level, 6)} {text}")
        if level <= 2:
            self._linked_in_section = set()

    def link(self, target: Target, label: str = "") -> str:
        self.linked[target] = None
        self._linked_in_section.add(target)
        return wiki_link(target.slug, label or target.title)

    def filed_answer(self, answer: FiledAnswer, entries: list[Entry]) -> None:
        if answer.is_stale:
            self.blocks.append("*This answer is stale: what it rested on has changed. Ask again.*")
        elif answer.result:
            self.blocks.append(escape(answer.result))
        if entries:
            self.blocks.append("\n".join(f"- {self._gathered_claim(e)} ({self.link(e.home)})" for e in entries))

    def own_claims(self, entries: list[Entry]) -> None:
        """As their sources lay them out: paragraphs, lists and tables under the same headings."""
        above: tuple[str, ...] = ()
        first_source: dict[int, int] = {}
        for section, found in _by_section(entries).items():
            for depth, heading in enumerate(section):
                if section[: depth + 1] != above[: depth + 1]:
                    self.heading(depth + 2, escape(heading))
            above = section
            # Two sources on one page may state the same claim. The first shows it.
            kept = [
                entry
                for entry in found
                if first_source.setdefault(entry.evidence.claim_id, entry.evidence.source_id)
                == entry.evidence.source_id
            ]
            for (is_row, columns), run in groupby(kept, key=_table_of):
                if is_row:
                    self._table(columns, list(run))
                else:
                    self._prose(list(run))

    def gathered_claims(self, entries: list[Entry], *, level: int) -> None:
        """A definition first, if a source gives one, then a section for each page that speaks of this one."""
        if definition := self._definition(entries) if level == 2 else None:
            first_cell = definition.evidence.wording.layout["cells"][:1]
            is_its_row = any([name] == first_cell and target == self.page for name, target in definition.names)
            said = self._defining_row(definition) if is_its_row else self._gathered_claim(definition)
            self.blocks.append(f"{said} ({self.link(definition.home)})")
        by_home = defaultdict(list)
        for entry in entries:
            if entry is not definition:
                by_home[entry.home].append(entry)
        topic = self.page.title.casefold()
        for home in sorted(by_home, key=lambda h: (topic not in h.title.casefold(), -len(by_home[h]), h.slug)):
            self.heading(level, self.link(home))
            self._linked_in_section.add(home)
            depth = 1 if len(by_home[home]) > MAX_UNDIVIDED else 0
            for section, claims in _by_section(by_home[home], depth).items():
                if section:
                    self.heading(level + 1, escape(section[0]))
                self.blocks.append("\n".join(f"- {self._gathered_claim(entry, *section)}" for entry in claims))

    def _gathered_claim(self, entry: Entry, *headings: str) -> str:
        """The claim as it reads alone, less the context that the headings above it already give."""
        text, step = entry.evidence.wording.text, entry.evidence.ordinal
        for heading in (entry.home.title, *headings, self.page.title):
            if not entry.evidence.wording.quote.startswith(heading):
                text = text.removeprefix(f"{heading}, ").removeprefix(f"{heading}: ")
        text = text.replace(".; ", ". ") if entry.evidence.wording.shape == "row" else text
        return ("" if step is None else f"(Step {step}) ") + self._claim(entry, text)

    def _defining_row(self, entry: Entry) -> str:
        """A row that opens with the page's name, as a sentence for each cell."""
        wording = entry.evidence.wording
        (name, *cells), columns = wording.layout["cells"], chain(wording.layout["columns"][1:], repeat(""))
        facts = (f"{column}: {cell}" if column else cell for cell, column in zip(cells, columns, strict=False) if cell)
        opening = f"{name}, under {wording.section[-1]}" if wording.section else name
        return self._claim(entry, " ".join(part + "." * (part[-1] not in ".!?") for part in (opening, *facts)))

    def _definition(self, entries: list[Entry]) -> Entry | None:
        marked = [
            (entry, entry.evidence.wording.quote.replace(name, NAME))
            for entry in entries
            for name, target in entry.names
            if target == self.page and name
        ]
        return next((entry for pattern in DEFINITIONS for entry, quote in marked if pattern.search(quote)), None)

    def _prose(self, entries: list[Entry]) -> None:
        lead, depth = "", 0
        for _, grouped in groupby(entries, key=lambda entry: _position(entry)[:2]):
            block = list(grouped)
            row, layout = block[0].evidence, block[0].evidence.wording.layout
            if layout["lead"] and (layout["lead"] != lead or not layout["level"]):
                self.blocks.append(escape(layout["lead"]))
                depth = 0
            lead, is_item = layout["lead"], row.wording.shape == "item"
            text = " ".join(self._quoted(entry) for entry in block)
            # A list cannot start two levels deep, as it would if its parent were withdrawn.
            level = min(layout["level"], depth + is_item)
            if is_item:
                line = INDENT * (level - 1) + ("- " if row.ordinal is None else f"{row.ordinal}. ") + text
                self.blocks.append(f"{self.blocks.pop()}\n{line}" if depth else line)
            else:
                self.blocks.append(INDENT * level + text)
            depth = level

    def _table(self, columns: tuple[str, ...], entries: list[Entry]) -> None:
        width = max(len(columns), *(len(entry.evidence.wording.layout["cells"]) for entry in entries))
        rows = [[escape(column) for column in columns], ["---"] * width]
        for entry in entries:
            rows.append([self._inline(entry, cell) for cell in entry.evidence.wording.layout["cells"]])
            rows[-1][-1] += self._marks(entry)
        # A bar inside a wiki link would end its cell.
        cells = ([regex.sub(r"(?<!\\)\|", r"\\|", cell) for cell in [*row, *[""] * width][:width]] for row in rows)
        self.blocks.append("\n".join(f"| {' | '.join(row)} |" for row in cells))

    def _quoted(self, entry: Entry) -> str:
        wording = entry.evidence.wording
        if wording.shape != "code":
            return self._claim(entry, wording.text if wording.is_part else wording.quote)
        fence = "`" * (1 + max(map(len, regex.findall(r"`+", wording.quote)), default=0))
        lines = (f"{fence} {line} {fence}" for line in wording.quote.split("\n") if line.strip())
        return "\\\n".join(lines) + self._marks(entry)

    def _claim(self, entry: Entry, text: str) -> str:
        return self._inline(entry, text) + self._marks(entry)

    def _marks(self, entry: Entry) -> str:
        claim = entry.evidence.claim
        anchor = "" if claim.anchor in self.anchored else f" {{#{claim.anchor}}}"
        self.anchored.setdefault(claim.anchor, len(self.anchored) + 1)
        return (" *(disputed)*" if entry.disputed else "") + anchor

    def _inline(self, entry: Entry, text: str) -> str:
        """The text, escaped, with the first mention of each page in a section made a link."""
        spans: list[tuple[int, int, str]] = []
        links = entry.evidence.wording.layout["links"]

        def free_span(label: str) -> tuple[int, int] | None:
            at = text.find(label) if label else -1
            while at >= 0:
                end = at + len(label)
                inside_a_word = _joins(text[at - 1 : at], label[0]) or _joins(text[end : end + 1], label[-1])
                if not inside_a_word and all(end <= start or stop <= at for start, stop, _ in spans):
                    return at, end
                at = text.find(label, at + 1)
            return None

        for label, target in sorted(entry.names, key=lambda name: -len(name[0])):
            if span := free_span(label):
                # A longer name that is not linked still hides the shorter ones inside it.
                if target and target != self.page and target not in self._linked_in_section:
                    spans.append((*span, self.link(target, label)))
                elif not any(label in outer for outer, _ in links):
                    spans.append((*span, _escape_inline(label)))
        for label, address in links:
            if WEB_ADDRESS.match(address) and (span := free_span(label)):
                spans.append((*span, f"[{_escape_inline(label)}]({quote(address, safe=':/?#@!$&+,;=%')})"))
        pieces, position = [], 0
        for start, end, markup in sorted(spans):
            before = _escape_inline(text[position:start])
            pieces += [before[:-1] + "\\!" if before.endswith("!") else before, markup]  # "![" would open an image
            position = end
        return _escape_opening("".join([*pieces, _escape_inline(text[position:])]))


def _joins(neighbour: str, edge: str) -> bool:
    return neighbour.isascii() and neighbour.isalnum() and edge.isalnum()


def _table_of(entry: Entry) -> tuple[bool, tuple[str, ...]]:
    wording = entry.evidence.wording
    return wording.shape == "row", tuple(wording.layout["columns"])
