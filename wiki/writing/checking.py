"""Make written texts safe to serve: check each line, repair it once, and otherwise put its claims in its place.

It runs outside any scope. A `patience` is that of somebody who waits. Without one, this is a job's work.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tenants.llm.setup import Model
from tenants.llm.waiting import Patience
from wiki.writing import conditions, repairing, values, verifying
from wiki.writing.lines import Kind, Line, Text, is_written, passages
from wiki.writing.statements import Statement, Verdict

MAX_LINE_LENGTH = 1200


@dataclass(frozen=True)
class Checked:
    lines: list[Line]
    replaced: int = 0  # the written lines that gave way to quotes

    @property
    def is_written(self) -> bool:
        return is_written(self.lines)


class Review(NamedTuple):
    """Lines are named by their positions."""

    flaws: dict[int, str]
    unvouched: set[int]  # No verifier that could be trusted has judged them.

    @property
    def failed(self) -> set[int]:
        return self.unvouched.union(self.flaws)


def may_write(model: Model, patience: Patience | None = None) -> bool:
    return not model.endpoint.quotes_only and verifying.passes_trial(model, patience)


def check(model: Model, texts: Sequence[Text], patience: Patience | None = None) -> list[Checked]:
    """It raises a Fault only if other calls would fare no better."""
    if not texts or not may_write(model, patience):
        return [quoted(text) for text in texts]
    verdicts: dict[Statement, Verdict] = {}
    texts, reviews = list(texts), review(model, texts, verdicts, patience)
    flawed = [at for at, found in enumerate(reviews) if found.flaws and not found.unvouched]
    mended = repairing.repair(model, [(texts[at], reviews[at].flaws) for at in flawed], patience)
    for at, text, found in zip(flawed, mended, review(model, mended, verdicts, patience), strict=True):
        texts[at], reviews[at] = text, found
    return [_served(text, found.failed) for text, found in zip(texts, reviews, strict=True)]


def quoted(text: Text) -> Checked:
    """Only the claims that a text cites, in its order."""
    return _served(text, range(len(text.lines)))


def review(
    model: Model, texts: Sequence[Text], verdicts: dict[Statement, Verdict], patience: Patience | None = None
) -> list[Review]:
    """One round of checks. What `verdicts` already holds is not asked again, and what is learnt is added to it."""
    stated = [_statements(text) for text in texts]
    for statement in (each for statements in stated for each in statements):
        if verdict := _verdict_of_code(statement):
            verdicts[statement] = verdict
    unjudged = [each for statements in stated for each in statements if each not in verdicts]
    spare = [quote for text in texts for quote in text.quotes]
    verdicts.update(verifying.judge(model, unjudged, spare, patience))
    return [_review(statements, verdicts) for statements in stated]


def _statements(text: Text) -> list[Statement]:
    """One for each line."""
    placed = [(line, passage[0]) for passage in passages(text.lines) for line in passage]
    lead_ins = [first.text if first.is_lead_in and line is not first else "" for line, first in placed]

    def unseen(at: int) -> list[str]:
        """A condition may stand in any of the lines that cite its claim."""
        citing = (f"{lead}\n{line.text}" for line, lead in zip(text.lines, lead_ins, strict=True) if at in line.cites)
        said = "\n".join([text.heading, *citing])
        return [each for each in text.quotes[at].conditions if not conditions.is_plainly_in(each, said)]

    return [
        Statement(
            line.text,
            tuple(text.quotes[at] for at in line.cites),
            text.question,
            text.heading,
            lead_in,
            tuple(dict.fromkeys(condition for at in line.cites for condition in unseen(at))),
        )
        for line, lead_in in zip(text.lines, lead_ins, strict=True)
    ]


def _verdict_of_code(statement: Statement) -> Verdict | None:
    """None if it takes a verifier to tell."""
    if not statement.quotes:
        return Verdict("It cites no claim.")
    stands_alone = not statement.lead_in and not statement.question  # A quoted "Yes" may answer another question.
    if stands_alone and [statement.sentence] == [quote.text for quote in statement.quotes]:
        return Verdict("", frozenset(statement.conditions))
    if len(statement.sentence) > MAX_LINE_LENGTH:
        return Verdict("It is too long.")
    quotes = [quote.everything for quote in statement.quotes]
    if missing := values.unfounded(statement.sentence, quotes, statement.question):
        return Verdict(f"The claims that it cites do not state: {', '.join(missing)}.")
    return None


def _review(statements: list[Statement], verdicts: dict[Statement, Verdict]) -> Review:
    judged = {at: verdicts[statement] for at, statement in enumerate(statements) if statement in verdicts}
    flaws = {at: verdict.flaw for at, verdict in judged.items() if verdict.flaw}
    carried = {(quote, each) for at in judged for quote in statements[at].quotes for each in judged[at].carried}
    for at in judged.keys() - flaws.keys():
        statement = statements[at]
        marked = [(quote, each) for quote in statement.quotes for each in quote.conditions]
        if lost := [each for quote, each in marked if each in statement.conditions and (quote, each) not in carried]:
            flaws[at] = f"It leaves out a condition: {'; '.join(lost)}"
    return Review(dict(sorted(flaws.items())), set(range(len(statements))) - judged.keys())


def _served(text: Text, failed: Collection[int]) -> Checked:
    fallen = [text.lines[at] for at in failed]
    if fallen and text.question:  # A "yes" or a "no" rests on all that follows it.
        fallen.append(text.lines[0])
    if not all(line.cites for line in fallen):  # Nothing can stand in for such a line, and the rest may lean on it.
        fallen = list(text.lines)
    lines: list[Line] = []
    replaced = 0
    for passage in passages(text.lines):
        if any(line in fallen for line in passage):
            lines += _claims_for(passage, text, already=lines)
            replaced += len(passage)
        else:
            lines += passage
    return Checked(lines, replaced)


def _claims_for(passage: list[Line], text: Text, already: list[Line]) -> list[Line]:
    said = {line.cites[0] for line in already if line.is_quoted}
    cited = [at for at in dict.fromkeys(at for line in passage for at in line.cites) if at not in said]
    kind = Kind.SENTENCE if passage[-1].kind == Kind.SENTENCE else Kind.ITEM
    return [
        Line(text.quotes[at].text, (at,), kind, opens_paragraph=passage[0].opens_paragraph and not n, is_quoted=True)
        for n, at in enumerate(cited)
    ]
