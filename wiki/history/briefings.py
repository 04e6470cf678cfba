"""A briefing: what one edition of a source changes against another, the gravest first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sources.digests import digest
from sources.language.english.numbers import counted
from sources.language.frames import Frame
from sources.language.stakes import GRAVE, gravity, is_about_the_edition
from wiki.pages.markdown import MarkdownWriter
from wiki.writing import lines
from wiki.writing.lines import Line

CHANGED, WITHDRAWN, NEW, REWORDED = "changed", "withdrawn", "new", "reworded"
SAYS_OTHERWISE, MAY_SAY_OTHERWISE, MAY_BE_OLD = "says otherwise", "may say otherwise", "may still give the old value"
WRITTEN = "Written by a model, and checked against the changes it cites. It leaves some out, so read the list too."


class Alteration(NamedTuple):
    """What became of one claim. A new one has no `old` text, and a withdrawn one no `new`."""

    old: str
    new: str
    section: str
    stakes: Sequence[str] = ()  # A change with none is a rewording.
    claim: int | None = None  # The one that says `new`, once it is published.
    former: int | None = None
    is_waiting: bool = False
    times: int = 1  # How many claims it stands for, if the change is in a lead-in that they share.

    @property
    def kind(self) -> str:
        return WITHDRAWN if not self.new else NEW if not self.old else CHANGED if self.stakes else REWORDED

    @property
    def key(self) -> str:
        return digest(self.old, self.new, self.section)

    @property
    def label(self) -> str:
        where = f" in the lead-in of {self.times:,} claims" if self.times > 1 else ""
        return f"Changed {', '.join(self.stakes)}{where}" if self.kind == CHANGED else self.kind.capitalize()


class Disagreement(NamedTuple):
    """Another source says `theirs`, where this one says `ours`."""

    source: str
    theirs: str
    ours: str
    claim: int  # Theirs.
    anchor: str
    says: str = SAYS_OTHERWISE


@dataclass(frozen=True)
class Briefing:
    title: str
    counts: Mapping[str, int]
    alterations: Sequence[Alteration]  # The gravest few, and never a rewording.
    disagreements: Sequence[Disagreement] = ()
    remarks: Sequence[str] = ()
    summary: Sequence[Line] = ()  # A model's. Its lines cite alterations by their positions.

    @classmethod
    def of(cls, title: str, alterations: Iterable[Alteration], *, most: int) -> "Briefing":
        alterations = list(alterations)
        told = sorted(_each_once(each for each in alterations if each.kind != REWORDED), key=_place)
        return cls(title, Counter(each.kind for each in alterations), told[:most])

    @property
    def tally(self) -> str:
        kinds = (CHANGED, WITHDRAWN, NEW, REWORDED)
        return ", ".join(f"{self.counts[kind]:,} {kind}" for kind in kinds if self.counts.get(kind))

    @property
    def untold(self) -> str:
        count = sum(self.counts.values()) - self.counts.get(REWORDED, 0) - sum(each.times for each in self.alterations)
        return f"And {counted(count, 'more change')}, none of them ranked as graver." if count else ""

    @property
    def markdown(self) -> str:
        return "\n\n".join(filter(None, self._blocks())) + "\n"

    def _blocks(self) -> Iterator[str]:
        yield f"# {escaped(self.title)}"
        if self.summary:
            yield lines.markdown([_escaped_line(line) for line in self.summary], _marks)
            yield f"*{WRITTEN}*"
        yield self.tally and f"Claims: {self.tally}."
        yield from map(escaped, self.remarks)
        if self.alterations:
            yield "## What changes"
            marks = (f"[{mark}] " if self.summary else "" for mark in range(1, len(self.alterations) + 1))
            yield "\n".join(map(_item, self.alterations, marks))
            yield self.untold
        if self.disagreements:
            yield "## Other documents that disagree"
            yield "\n".join(
                f"- **{escaped(each.source)}** {each.says}: {escaped(each.theirs)}\n  - Here: {escaped(each.ours)}"
                for each in self.disagreements
            )


def _each_once(alterations: Iterable[Alteration]) -> list[Alteration]:
    """A change to a lead-in changes every claim under it. The first of those stands for the others."""
    alike = defaultdict(list)
    for at, each in enumerate(alterations):
        old, new = each.old.split(": "), each.new.split(": ")
        is_above = len(old) > 1 and len(new) > 1 and old[-1] == new[-1]
        alike[(*old[:-1], "", *new[:-1], each.section, each.is_waiting) if is_above else at].append(each)
    return [first._replace(times=1 + len(others)) for first, *others in alike.values()]


def _place(alteration: Alteration) -> float:
    """A duty or a value that comes or goes follows the grave changes. Any other withdrawal precedes mere wording."""
    if all(map(is_about_the_edition, filter(None, (alteration.old, alteration.new)))):
        return gravity([])
    if alteration.kind == CHANGED:
        return gravity(alteration.stakes)
    frame = Frame.of(alteration.old or alteration.new)
    weighs = frame.obligations or frame.negations or frame.values
    if weighs:
        return len(GRAVE) - 0.5 + 0.1 * (alteration.kind == NEW)
    return gravity(["wording" if alteration.kind == NEW else "name"]) + 0.5


def escaped(text: str) -> str:
    return MarkdownWriter().text(" ".join(text.split()))


def _escaped_line(line: Line) -> Line:
    cells, columns = (tuple(map(escaped, texts)) for texts in (line.cells, line.columns))
    return replace(line, text=escaped(line.text), cells=cells, columns=columns)


def _marks(line: Line) -> str:
    return "".join(f"[{at + 1}]" for at in line.cites)


def _item(each: Alteration, mark: str) -> str:
    where = f", under {escaped(each.section)}" if each.section else ""
    opening = f"- {mark}**{each.label}**{where}{' (waiting for review)' if each.is_waiting else ''}"
    if each.kind != CHANGED:
        return f"{opening}: {escaped(each.old or each.new)}"
    return f"{opening}\n  - Before: {escaped(each.old)}\n  - After: {escaped(each.new)}"
