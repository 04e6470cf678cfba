"""Score a team's own questions on its own wiki and model. Code does the scoring: no model judges another."""

import csv
import io
import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import regex

from sources.document import Unreadable
from sources.language.tokens import tokenise
from sources.readers.decoding import decode
from tenants.actors import Actor
from tenants.api.base import checked
from tenants.errors import Refusal
from tenants.llm import ledger
from tenants.llm.models import Usage
from tenants.models import Tenant
from tenants.scope import tenant_scope
from wiki.answers.asking import ask
from wiki.api.serializers import QuestionSerializer
from wiki.models import Answer

MAX_FILE_BYTES = 10_000_000
MARKS = regex.compile(r"\[\d+\]")


@dataclass(frozen=True)
class Case:
    question: str
    answers: list[str]  # any one is right. With none, the wiki should decline
    source: str
    valid_on: date | None


@dataclass(frozen=True)
class Score:
    question: str
    answer: str
    is_right: bool
    is_cited: bool | None  # a cited quote holds the answer, in the source named if any. None if it should decline
    tokens: int
    seconds: float
    written_by: str
    note: str


def cases_in(path: Path) -> list[Case]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Refusal(f"{path.name} is larger than 10 MB.")
        text = decode(path.read_bytes())
        cases = [_case(row, f"{path.name}, question {at}") for at, row in enumerate(_rows(text), 1)]
    except (OSError, ValueError, csv.Error, Unreadable) as error:
        raise Refusal(f"{path.name} cannot be read as CSV or JSON Lines: {error}") from error
    if not cases:
        raise Refusal(f"{path.name} holds no questions.")
    return cases


def _rows(text: str) -> Iterator[Any]:
    if text.lstrip().startswith("["):
        yield from json.loads(text)
    elif text.lstrip().startswith("{"):
        yield from (json.loads(line) for line in text.split("\n") if line.strip())
    else:
        delimiter = max(",;\t", key=text.partition("\n")[0].count)
        rows = csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter, restval="")
        yield from (row for row in rows if any(row.values()))


def _case(row: Any, where: str) -> Case:
    fields = {str(name).strip().lower(): value for name, value in row.items()} if isinstance(row, dict) else {}
    expected = fields.get("answer", fields.get("answers", ...))
    if expected is ...:
        raise Refusal(f"{where} needs a `question` and an `answer`.")
    if "none" in fields:
        raise Refusal(f"{where} has more cells than the header. Put quotes around a cell that holds a comma.")
    day = str(fields.get("valid_on") or "").strip() or None
    try:
        asked = checked(QuestionSerializer, {"question": fields.get("question"), "valid_on": day})
    except Refusal as refusal:
        raise Refusal(f"{where}: {refusal}") from None
    answers = expected if isinstance(expected, list) else str("" if expected is None else expected).split("|")
    right = [text for answer in answers if (text := str(answer).strip())]
    return Case(asked["question"], right, str(fields.get("source") or ""), asked["valid_on"])


def score_case(case: Case, tenant: Tenant, *, with_model: bool) -> Score:
    with tenant_scope(tenant.pk):
        spending = Usage.objects.filter(question=case.question)
        spent_before, began = ledger.total(spending), time.monotonic()
    reply = ask(tenant.pk, case.question, actor=Actor("trail eval"), valid_on=case.valid_on, with_model=with_model)
    seconds, answer = time.monotonic() - began, reply.answer
    with tenant_scope(tenant.pk):
        tokens = ledger.total(spending) - spent_before
        citations = [c for found in reply.passages or reply.cited for c in found.citations]
        Answer.objects.filter(pk=answer.pk).delete()  # nobody was told this, so nobody needs warning when it changes
    # Without the list of sources, and for a computed answer without its rows, in which a wrong one could be found.
    given = " ".join(MARKS.sub("", answer.text.partition("\n\n")[0]).split())
    if answer.value is not None:
        given = ", ".join(map(str, answer.value)) if isinstance(answer.value, list) else str(answer.value)
    quotes = [citation.quote for citation in citations if case.source in ("", citation.source)]
    is_right = _holds(given, case.answers) if case.answers else answer.mode == Answer.Mode.NONE
    is_cited = is_right and bool(quotes) if reply.computation else any(_holds(q, case.answers) for q in quotes)
    cited = is_cited if case.answers else None
    return Score(case.question, given, is_right, cited, tokens, round(seconds, 3), answer.written_by, answer.note)


def _holds(text: str, answers: list[str]) -> bool:
    """By words and typed values, so "thirty days" is "30 days", and "5" is not found in "15"."""
    said = tokenise(text)
    for wanted in filter(None, map(tokenise, answers)):
        for at in range(len(said) - len(wanted) + 1):
            pairs = zip(wanted, said[at:], strict=False)
            if all(a.text == b.text and (a.unit == b.unit or not (a.unit and b.unit)) for a, b in pairs):
                return True
    return False
