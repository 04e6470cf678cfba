"""Give every word of a question its role, against one table. A word with no role stops the reading."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date

import regex

from sources.language.english import computing as english
from sources.language.english.words import STOP_WORDS
from sources.language.terms import WORD, fold, singular, words
from sources.language.values import find_values
from wiki.answers.computed.days import find_relative
from wiki.answers.computed.tables import ClaimTable, TableColumn, is_plural
from wiki.answers.computed.vocabulary import as_label, kin, plain, root, roots

_TOKEN = regex.compile(rf"{WORD.pattern}|[<>=≤≥≠!%*/^]", regex.V1)
_QUARTER = re.compile(r"\b(?:Q([1-4])|(first|second|third|fourth) quarter)(?: of)? (\d{4})\b", re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d")
_LONGEST_PHRASE = 5


class NotUnderstood(Exception):
    """Some of the question is left over, or could mean two things."""


@dataclass(frozen=True)
class Tag:
    role: str  # one from `english.PHRASES`, or: column, cell, value, row, place, filler, word
    meaning: str = ""
    implied: str = ""
    text: str = ""
    after: tuple[str, ...] = ()  # the fillers before it
    column: TableColumn | None = None
    is_kin: bool = False  # the question has another word for the column
    cells: dict[TableColumn, str] = field(default_factory=dict)


Match = tuple[int, Tag]  # with the number of words that it takes


class Words:
    """A question, as far as it can be read with no table."""

    def __init__(self, question: str, today: date) -> None:
        self.question = question
        self.tokens = list(_TOKEN.finditer(question))
        self.folded = [fold(token[0]) for token in self.tokens]
        self.values: dict[int, Match] = {}
        for start, end, tag in _values(question, today):
            covered = [at for at, token in enumerate(self.tokens) if token.start() < end and token.end() > start]
            if covered:
                self.values.setdefault(covered[0], (len(covered), tag))
        self.tags: list[Tag] = []
        at = 0
        while at < len(self.tokens):
            length, tag = max(self.plain_matches(at), key=lambda m: m[0], default=(1, Tag("word", self.folded[at])))
            self.tags.append(tag)
            at += length

    def plain_matches(self, at: int) -> Iterator[Match]:
        for length in range(min(_LONGEST_PHRASE, len(self.folded) - at), 0, -1):
            if found := english.PHRASES.get(phrase := " ".join(self.folded[at : at + length])):
                yield length, Tag(*found, text=phrase)
        if at in self.values:
            yield self.values[at]
        if self.folded[at] in english.ROW_NOUNS:
            yield 1, Tag("row", text=self.folded[at])
        if self.folded[at] in english.FILLERS and not (self.tokens[at][0].isupper() and len(self.folded[at]) > 1):
            yield 1, Tag("filler", text=self.folded[at])

    @property
    def unknown(self) -> set[str]:
        """The words that only a table can explain."""
        return {tag.meaning for tag in self.tags if tag.role == "word"}

    def against(self, table: ClaimTable) -> list[Tag]:
        cells = self._cells(table)
        tags: list[Tag] = []
        at, fillers = 0, list[str]()
        while at < len(self.folded):
            # Of equally long matches, the first wins.
            matches = [*self._columns(at, table), *cells[at], *self._numbered_place(at, table)]
            matches += [*self.plain_matches(at), *self._loose(at, table)]
            if not matches:
                raise NotUnderstood(self.folded[at])
            length, tag = max(matches, key=lambda match: match[0])
            if tag.role == "filler":
                fillers.append(tag.text)
            elif not (tag.column and tags and tags[-1].column is tag.column and tag.column.type != "text"):
                tags.append(
                    replace(tag, after=tuple(fillers), text=tag.text or " ".join(self.folded[at : at + length]))
                )
                fillers = []
            at += length
        return tags

    def _columns(self, at: int, table: ClaimTable) -> Iterator[Match]:
        found = defaultdict(list)
        for column in table.columns:
            core = column.words[:-1] if column.words[-1:] and column.words[-1] in english.COLUMN_SUFFIXES else []
            for rank, name in enumerate((words(column.name), column.words, core)):
                said = self.folded[at : at + len(name)]
                is_grammar = " ".join(said) in english.PHRASES and [*map(singular, said)] != [*map(singular, name)]
                if name and [*map(root, said)] == [*map(root, name)] and not is_grammar and said != ["no"]:
                    found[-len(name), rank].append(column)
        if found and (len(best := found[min(found)]) == 1 or table.label in best):
            yield -min(found)[0], Tag("column", column=best[0] if len(best) == 1 else table.label)

    def _numbered_place(self, at: int, table: ClaimTable) -> Iterator[Match]:
        """Where no column holds dates, "in 2025" and "since 67" can only be from the name of a file or a sheet."""
        is_a_year = at > 0 and self.folded[at - 1] in english.FILLERS and _YEAR.fullmatch(self.folded[at])
        for length in (1, 2) if is_a_year else (2,):
            said = self.folded[at : at + length]
            is_named = any(place.is_named_with(said) for place in table.places)
            if len(said) == length and said[-1].isdecimal() and is_named and not table.of_type("date"):
                yield length, Tag("place", " ".join(said))

    def _loose(self, at: int, table: ClaimTable) -> Iterator[Match]:
        """Tag a word that is in the table's name, is part of a column's name, or is kin to such a word."""
        word = self.folded[at]
        if word in STOP_WORDS and not self.tokens[at][0].isupper():
            return
        ends = [c for c in table.columns if c.words and root(word) == root(c.words[-1])]
        done = [c for c in table.columns if root(word) in roots(c.words) and _is_participle(c.words[-1])]
        akin = [c for c in table.columns if c.words and kin(word) & roots(set(c.words) - english.COLUMN_SUFFIXES)]
        akin = [c for c in akin if root(word) not in roots(c.words) and (c.type != "text" or len(c.words) == 1)]
        if len(found := ends or done) == 1:
            yield 1, Tag("column", column=found[0])
        if any(root(word) in place.roots for place in table.places):
            yield 1, Tag("place", word)
        is_of_people = word in english.PEOPLE or singular(word) in english.PEOPLE
        if is_of_people and (table.label.is_named(english.PEOPLE) or all(kin(word) & p.roots for p in table.places)):
            yield 1, Tag("row")
        if is_of_people and table.label.words == ["name"] and word == "people":
            yield 1, Tag("row")
        if len(akin) == 1 and not found:
            yield 1, Tag("column", column=akin[0], is_kin=True)
        if is_plural(word) and table.label.words[:1] == [singular(word)]:
            yield 1, Tag("row")

    def _cells(self, table: ClaimTable) -> dict[int, list[Match]]:
        said = [_bare(word) for word in self.folded]
        # A cheap test first, since a table may have 50,000 different cells.
        openings = tuple({form for word in self.folded for form in (word, _bare(word))})
        present, question = {*said}, plain(self.question)
        found: dict[tuple[int, int], dict[TableColumn, set[str]]] = defaultdict(lambda: defaultdict(set))
        for column in table.of_type("text") + table.of_type("yes/no"):
            for cell in column.cells:
                lower = cell.lower()
                could_be_said = lower.startswith(openings) and (not lower[-1].isdigit() or lower[-1] in question)
                if not could_be_said and cell.isascii() and cell[0].isalnum():
                    continue
                name = [_bare(fold(word)) for word in _TOKEN.findall(cell[:300])]
                if name and present.issuperset(name):
                    for at in range(len(said)):
                        if said[at : at + len(name)] == name and self._could_be(cell, at, len(name), column):
                            found[at, len(name)][column].add(cell)
        matches = defaultdict(list)
        for (at, length), columns in found.items():
            matches[at].append((length, Tag("cell", cells={c: self._one(cells) for c, cells in columns.items()})))
        return matches

    def _could_be(self, cell: str, at: int, length: int, column: TableColumn) -> bool:
        """A cell such as "A", "No" or "First" must be written as a name, or stand beside its column."""
        phrase = " ".join(self.folded[at : at + length])
        if phrase not in english.PHRASES and phrase not in STOP_WORDS:
            return True
        beside = [*self.folded[max(0, at - 1) : at], *self.folded[at + length : at + length + 1]]
        is_beside = len(phrase) > 2 and phrase not in STOP_WORDS and column.is_named(beside)
        return is_beside or (at > 0 and self.tokens[at][0][0].isupper())

    def _one(self, cells: set[str]) -> str:
        """Pick the one cell that is meant. Blood groups "A+" and "A-" are the same in words, so their signs decide."""
        written = [cell for cell in cells if plain(cell) in plain(self.question)]
        if len({as_label(cell) for cell in cells}) > 1 and (not written or all(cell.isalpha() for cell in cells)):
            raise NotUnderstood(min(cells))
        return max(sorted(written or cells, reverse=True), key=lambda cell: len(plain(cell)))


def _bare(word: str) -> str:
    return singular(word).removesuffix("s") if len(word) > 4 and word.endswith("is") else singular(word)


def _is_participle(word: str) -> bool:
    return word.endswith("ed") or word in english.BASE_FORMS


def _values(question: str, today: date) -> Iterator[tuple[int, int, Tag]]:
    """A value's `meaning` is its form as a date, if it can be one."""
    for match in _QUARTER.finditer(question):
        number = match[1] or ["first", "second", "third", "fourth"].index(match[2].lower()) + 1
        yield *match.span(), Tag("value", f"{match[3]}-Q{number}", text=match[0])
    for start, end, span in find_relative(question, today):
        if span:
            yield start, end, Tag("value", span.iso, text=question[start:end])
    for value in find_values(question):
        written = question[value.start : value.end]
        if value.kind == "date" and not value.unit:
            yield value.start, value.end, Tag("value", value.value, text=written)
        elif value.kind in ("number", "quantity", "money"):
            is_year = _YEAR.fullmatch(written)
            yield value.start, value.end, Tag("value", written if is_year else "", text=written)
