"""What the answer benchmarks share: sets of questions, their compiled wikis, and evidence recall.

docs/benchmarks.md gives the format of a set.
"""

import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

HAN = "\u3400-\u9fff"
WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+")


class Item(NamedTuple):
    """One piece of ranked evidence."""

    words: int  # that it costs to read
    quotes: list[tuple[str, str]]  # each with the name of its source


@dataclass(frozen=True)
class QuestionSet:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @cached_property
    def documents(self) -> list[dict[str, Any]]:
        return self._lines("corpus.jsonl")

    @cached_property
    def questions(self) -> list[dict[str, Any]]:
        return self._lines("questions.jsonl")

    @property
    def answerable(self) -> list[dict[str, Any]]:
        return [question for question in self.questions if question["evidence"]]

    def compiled(self) -> int:
        """The id of a tenant that holds the set's wiki. One from an earlier run in the same home is used again."""
        from curation.models import Policy, Preset
        from sources.actions import upload
        from tenants import actions, jobs
        from tenants.actors import COMMAND_LINE
        from tenants.models import Tenant
        from tenants.scope import tenant_scope

        if not (tenant := Tenant.objects.filter(slug=self.name).first()):
            tenant = actions.create_tenant(self.name, owner="owner@example.org").tenant
            with tenant_scope(tenant.pk):
                Policy.objects.create(preset=Preset.AUTOMATIC)
                for document in self.documents:
                    day = date.fromisoformat(document["effective_on"]) if "effective_on" in document else None
                    text = io.BytesIO(document["text"].encode())
                    upload(document["name"], text, actor=COMMAND_LINE, effective_on=day)
        while jobs.run_next(tenant.pk):
            pass
        return tenant.pk

    def _lines(self, name: str) -> list[dict[str, Any]]:
        return [json.loads(line) for line in (self.folder / name).read_bytes().splitlines() if line]


def sets_in(folder: Path) -> list[QuestionSet]:
    return [QuestionSet(path.parent) for path in sorted(folder.rglob("questions.jsonl"))]


def words_of(text: str) -> list[str]:
    return WORD.findall(text.casefold())


def pairs_of(text: str) -> set[tuple[str, ...]]:
    words = words_of(text)
    return set(pairwise(words)) or {tuple(words)}


def holds_gold(text: str, question: dict[str, Any]) -> bool:
    """Whether a text has the gold answer, or half of the word pairs of a gold quote."""
    answer = " ".join(words_of(question["answer"] or ""))
    has_answer = bool(answer) and f" {answer} " in f" {' '.join(words_of(text))} "
    quotes = [pairs_of(each["quote"]) for each in (*question["evidence"], *question.get("also", ()))]
    return has_answer or any(2 * len(pairs & pairs_of(text)) >= len(pairs) for pairs in quotes)


def item(text: str, quotes: list[tuple[str, str]]) -> Item:
    """A reader pays for the text, or for its different quotes if those are longer."""
    quoted = sum(len(words) for words in {tuple(words_of(quote)) for _, quote in quotes})
    return Item(max(len(words_of(text)), quoted), quotes)


def words_needed(ranked: Iterable[Item], gold: list[dict[str, str]]) -> float:
    """How many words must be read before half the word pairs of every gold quote have been seen in its source."""
    missing = [(quote["source"], pairs_of(quote["quote"])) for quote in gold]
    seen: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    read = 0
    for words, quotes in ranked:
        read += words
        for source, quote in quotes:
            seen[source] |= pairs_of(quote)
        if not (
            missing := [(source, pairs) for source, pairs in missing if 2 * len(pairs & seen[source]) < len(pairs)]
        ):
            return read
    return float("inf")


def recall(needed: list[float], budget: int) -> float:
    return sum(words <= budget for words in needed) / len(needed)
