"""A written text is lines that each cite claims. This reads them from a model's reply, and lays them out again."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from importlib import resources

import regex

from sources.serialising import Serialisable
from wiki.writing.quotes import Quote

FORM = resources.files("wiki.writing").joinpath("prompts", "form.v1.txt").read_text(encoding="utf-8")

_CITATION = r"\[\d{1,6}(?:, ?\d{1,6}){0,20}\]"
CITATIONS = regex.compile(rf" ?{_CITATION}(?:,? ?{_CITATION})*+")
# Marks end a line where they stand beside a full stop. Elsewhere they belong to the sentence that they are in.
_END = regex.compile(rf"\p{{STerm}}[\"'”’)]?{CITATIONS.pattern}\.?|{CITATIONS.pattern}\p{{STerm}}")
_BULLET = regex.compile(r"(?:(?P<item>[-*•])|\d{1,3}[.)]) ")
_RULE = regex.compile(r"[-|:= ]+")
_EMPHASIS = regex.compile(r"\*\*|`")
MAX_REPLY_LENGTH = 20_000


class Kind(StrEnum):
    SENTENCE = "sentence"
    ITEM = "item"
    STEP = "step"
    ROW = "row"
    HEADING = "heading"  # Only code makes one, to divide an answer that is taken from an article.


@dataclass(frozen=True)
class Line(Serialisable):
    text: str  # plain, without marks
    cites: tuple[int, ...]  # positions among the text's quotes
    kind: Kind = Kind.SENTENCE
    cells: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    opens_paragraph: bool = False
    is_quoted: bool = False  # It is the claim's own text, in place of something that failed.

    @property
    def is_lead_in(self) -> bool:
        return self.kind == Kind.SENTENCE and self.text.endswith((":", "："))

    def with_cells(self, cells: Sequence[str]) -> "Line":
        named = (f"{column}: {cell}" if column else cell for column, cell in zip(self.columns, cells, strict=True))
        return replace(self, text="; ".join(named), cells=tuple(cells))


@dataclass(frozen=True)
class Text:
    lines: Sequence[Line]
    quotes: Sequence[Quote]  # all that the writer was shown
    question: str = ""  # which its first line answers
    heading: str = ""  # under which it will stand


def parse(reply: str, count: int) -> list[Line]:
    """`count` claims were given out. A line that cites any other number cites nothing."""
    lines: list[Line] = []
    columns: tuple[str, ...] = ()
    after_a_gap = True
    for written in reply[:MAX_REPLY_LENGTH].splitlines():
        written = plain(written)
        if not written or written.startswith("#"):
            columns, after_a_gap = (), True
        elif _RULE.fullmatch(written):
            continue
        elif written.startswith("|") and not columns and not CITATIONS.search(written):
            columns = tuple(cells_of(written))
        elif found := [line for line in _lines_in(written, columns, count) if regex.search(r"\w", line.text)]:
            lines += [replace(found[0], opens_paragraph=after_a_gap), *found[1:]]
            after_a_gap = False
    return [line for passage in passages(_with_openings_joined(lines)) for line in _completed(passage)]


def plain(text: str) -> str:
    return "".join(filter(str.isprintable, _EMPHASIS.sub("", " ".join(text.split()))))


def cells_of(row: str) -> list[str]:
    inner = CITATIONS.sub("", row).strip().removeprefix("|").removesuffix("|")
    return [cell.strip() for cell in inner.split("|")]


def cited_in(text: str, count: int) -> tuple[int, ...]:
    numbers = [int(number) for marks in CITATIONS.findall(text) for number in regex.findall(r"\d+", marks)]
    is_invented = any(not 1 <= number <= count for number in numbers)
    return () if is_invented else tuple(dict.fromkeys(number - 1 for number in numbers))


def passages(lines: Sequence[Line]) -> list[list[Line]]:
    """What stands or falls together: a sentence, or a list or a table with its lead-in."""
    found: list[list[Line]] = []
    for line in lines:
        last = found[-1][-1] if found else None
        if last and line.kind != Kind.SENTENCE and (last.is_lead_in or _goes_on(last, line)):
            found[-1].append(line)
        else:
            found.append([line])
    return found


def _goes_on(last: Line, line: Line) -> bool:
    """After a gap, a list of another kind is not under the first one's lead-in."""
    is_another = line.opens_paragraph and (last.kind, last.columns) != (line.kind, line.columns)
    return last.kind != Kind.SENTENCE and not is_another


def blocks(lines: Sequence[Line]) -> list[list[Line]]:
    """Paragraphs, lists and tables."""
    found: list[list[Line]] = []
    for line in lines:
        last = found[-1][-1] if found else None
        opens_another = line.opens_paragraph and line.kind == Kind.SENTENCE
        if last and (last.kind, last.columns) == (line.kind, line.columns) and not opens_another:
            found[-1].append(line)
        else:
            found.append([line])
    return found


def is_written(lines: Sequence[Line]) -> bool:
    return not all(line.is_quoted for line in lines)


def markdown(lines: Sequence[Line], marks: Callable[[Line], str]) -> str:
    """Each line on a line of its own, followed by its marks."""
    laid_out: list[str] = []
    step = 0
    for before, line in zip([None, *lines], lines, strict=False):
        step = step + 1 if line.kind == Kind.STEP else 0
        opens_table = line.kind == Kind.ROW and (not before or before.columns != line.columns)
        ends_a_block = before and before.kind not in (line.kind, Kind.SENTENCE)
        if before and (line.opens_paragraph or opens_table or ends_a_block):
            laid_out.append("")
        if opens_table:
            laid_out += [_row(line.columns), _row(["---"] * len(line.columns))]
        if line.kind == Kind.ROW:
            laid_out.append(_row([*line.cells[:-1], f"{line.cells[-1]} {marks(line)}"]))
        else:
            bullet = {Kind.HEADING: "## ", Kind.ITEM: "- ", Kind.STEP: f"{step}. "}.get(line.kind, "")
            laid_out.append(f"{bullet}{line.text} {marks(line)}".rstrip())
    return "\n".join(laid_out)


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _lines_in(written: str, columns: tuple[str, ...], count: int) -> Iterator[Line]:
    if written.startswith("|"):
        cells = cells_of(written)
        if len(cells) == len(columns):
            yield Line("", cited_in(written, count), Kind.ROW, columns=columns).with_cells(cells)
        else:
            yield Line("; ".join(filter(None, cells)), cited_in(written, count), Kind.ITEM)
    elif bullet := _BULLET.match(written):
        yield _line(written[bullet.end() :], count, Kind.ITEM if bullet["item"] else Kind.STEP)
    else:
        ends = [match.end() for match in _END.finditer(written)]
        for start, end in zip([0, *ends], [*ends, len(written)], strict=True):
            yield _line(written[start:end], count, Kind.SENTENCE)


def _line(written: str, count: int, kind: Kind) -> Line:
    text = regex.sub(r"(?<=\p{STerm})\.$", "", CITATIONS.sub("", written).strip())
    return Line(text, cited_in(written, count), kind)


def _with_openings_joined(lines: list[Line]) -> list[Line]:
    """A bare "Yes." belongs to the sentence that gives its reason."""
    first, second = [*lines, None, None][:2]
    if first and second and not first.cites and not first.is_lead_in and first.kind == second.kind == Kind.SENTENCE:
        return [replace(second, text=f"{first.text} {second.text}", opens_paragraph=True), *lines[2:]]
    return lines


def _completed(passage: list[Line]) -> list[Line]:
    """A lead-in rests on what it leads to, and a table needs no column that held only marks."""
    first, *rest = passage
    if first.is_lead_in and not first.cites:
        first = replace(first, cites=tuple(dict.fromkeys(at for line in rest for at in line.cites)))
    rows = [line for line in passage if line.cells]
    if rows and len(rows[0].cells) > 1 and not any(row.cells[-1] for row in rows):
        return [_without_last_column(line) if line.cells else line for line in (first, *rest)]
    return [first, *rest]


def _without_last_column(row: Line) -> Line:
    return replace(row, columns=row.columns[:-1]).with_cells(row.cells[:-1])
