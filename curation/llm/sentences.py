"""Ask a model for the claims in some sentences, and check its reply. No query is made here."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from curation.annotations.models import Restatement
from curation.compiler.statements import Extract, Part, Statement
from sources.digests import digest
from sources.language.terms import terms, words
from sources.language.values import find_values
from tenants.batches import batched
from tenants.llm.faults import Cause, Fault
from tenants.llm.models import Endpoint, Purpose
from tenants.llm.requests import (
    NUMBER,
    TEXT,
    Prompt,
    Request,
    handle_in,
    list_of,
    record,
    records_in,
    text_in,
    tokens_in,
)
from tenants.llm.setup import Model
from wiki.answers.written.clauses import MAX_CLAUSES
from wiki.answers.written.grounding import Basis, Flaw

CLAIM = record(n=NUMBER, text=TEXT, subject=TEXT, attribute=TEXT, scope=TEXT, dates=list_of(TEXT))
PROMPT = Prompt("curation.llm", "extract.v1.txt", Purpose.EXTRACT, record(claims=list_of(CLAIM)))
BATCH = 10
MAX_SENTENCE = 1000  # characters. A longer one stays verbatim, so that prompts stay small
MAX_HEADING = 200
MAX_LABEL_WORDS = 6
MAX_GLOSSARY_LINES = 10
SKIPPED = "skipped"


@dataclass(frozen=True)
class Sentence:
    """A statement, in each place where its revision makes it."""

    title: str
    places: list[tuple[Statement, str]]  # each with the text before it

    @property
    def statement(self) -> Statement:
        return self.places[0][0]

    @property
    def fingerprint(self) -> str:
        return self.statement.fingerprint

    @cached_property
    def _bases(self) -> list[Basis]:
        return [Basis([found.text], [self.title, *found.section], before) for found, before in self.places]

    def flaw_in(self, parts: Sequence[Part]) -> Flaw | None:
        texts = [part.text for part in parts]
        if not texts or all(texts == [found.text] for found, _ in self.places):
            return None
        if len(texts) > MAX_CLAUSES:
            return Flaw.WORDING
        return next(filter(None, (basis.flaw_in(texts) for basis in self._bases)), None)

    def outcome_of(self, parts: Sequence[Part]) -> Restatement:
        parts = list({part.text: part for part in parts}.values())
        if flaw := self.flaw_in(parts):
            return Restatement(fallback=flaw.value)
        if len(parts) > 1:
            parts.sort(key=lambda part: self._bases[0].first_clause(part.text))
        return Restatement(tuple(parts), "" if parts else SKIPPED)


def sentences_of(extract: Extract, title: str) -> list[Sentence]:
    sentences: dict[str, Sentence] = {}
    for last, statement in pairwise([None, *extract.statements]):
        if statement and statement.is_prose:
            before = last.quote[-MAX_SENTENCE:] if last and last.section == statement.section else ""
            sentences.setdefault(statement.fingerprint, Sentence(title, [])).places.append((statement, before))
    return [sentence for sentence in sentences.values() if len(sentence.statement.text) <= MAX_SENTENCE]


def batches_of(sentences: Sequence[Sentence]) -> list[Sequence[Sentence]]:
    return list(batched(sentences, BATCH))


def reader_of(model: Model) -> str:
    endpoint = model.endpoint
    return digest(model.base_url, model.name, PROMPT.text, endpoint.purpose, endpoint.page_types, endpoint.glossary)


def request_for(batch: Sequence[Sentence], source: str, endpoint: Endpoint) -> Request[list[Restatement]]:
    listed, shown = [], ""
    for number, sentence in enumerate(batch, 1):
        statement, before = sentence.places[0]
        section = " › ".join(statement.section)[-MAX_HEADING:]
        context = {"section": section, "before": "" if before == shown else before}
        listed.append({"n": number, **{name: text for name, text in context.items() if text}, "text": statement.text})
        shown = statement.quote
    texts = [sentence.statement.text for sentence in batch]
    data = {**guidance(endpoint, texts), "title": batch[0].title, "sentences": listed}
    room = sum(120 + 3 * tokens_in(text) for text in texts)
    return Request(PROMPT, data, lambda reply: _outcomes(reply, batch), room, quotes=(source,), source=source)


def guidance(endpoint: Endpoint, texts: Sequence[str]) -> dict[str, Any]:
    """What the admin has said of the wiki. Of the glossary, only the terms that these texts use."""
    used = set(terms(" ".join(texts))) if endpoint.glossary else set()
    entries = (line.strip() for line in endpoint.glossary.splitlines())
    glossary = [line[:300] for line in entries if set() < set(terms(line.partition(":")[0])) <= used]
    said = {"purpose": endpoint.purpose, "page_types": endpoint.page_types, "glossary": glossary[:MAX_GLOSSARY_LINES]}
    return {"wiki": {name: value for name, value in said.items() if value}} if any(said.values()) else {}


def _outcomes(reply: str, batch: Sequence[Sentence]) -> list[Restatement]:
    found = defaultdict(list)
    for claim in records_in(reply, "claims"):
        if (at := handle_in(claim, "n", len(batch))) is not None and text_in(claim, "text"):
            found[at].append(_part(claim))
    if not found:
        raise Fault(Cause.MALFORMED, "The model's reply named none of the sentences.")
    return [sentence.outcome_of(found[at]) for at, sentence in enumerate(batch)]


def _part(claim: dict[str, Any]) -> Part:
    """A label that is not in the claim's own text is dropped."""
    text = text_in(claim, "text")
    subject, attribute, scope = (_within(text_in(claim, name), text) for name in ("subject", "attribute", "scope"))
    given = claim["dates"] if isinstance(claim.get("dates"), list) else []
    dates = (value.value for value in find_values(text[: 3 * MAX_SENTENCE]) if value.kind == "date")
    return Part(text, subject, attribute, scope, tuple(day for day in dates if day in given))


def _within(label: str, text: str) -> str:
    """The label as the text spells it."""
    label = label.removeprefix("The ").removeprefix("the ")
    at = text.lower().find(label.lower())
    spelled = text[at : at + len(label)] if at >= 0 else ""
    is_whole = f" {' '.join(words(spelled))} " in f" {' '.join(words(text))} "
    return spelled if is_whole and 0 < len(words(spelled)) <= MAX_LABEL_WORDS else ""
