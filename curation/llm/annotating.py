"""Ask a model what the statements of some sections are about, and check its reply. No query is made here."""

from collections.abc import Sequence
from itertools import count, groupby
from typing import Any

import regex

from curation.annotations.models import Outcome
from curation.llm.guidance import guidance
from curation.llm.sections import MAX_HEADING, Entry, abridged
from sources.digests import digest
from sources.language.annotations import CASES, DUTIES, MUST, Annotation
from sources.language.terms import name_key, words
from tenants.llm.faults import Cause, Fault
from tenants.llm.models import Endpoint, Purpose
from tenants.llm.requests import Prompt, Request
from tenants.llm.setup import Model

PROMPT = Prompt("curation.llm", "annotate.v1.txt", Purpose.EXTRACT)
MOST_TOPICS, MAX_TOPIC_WORDS, MAX_TOPIC = 3, 6, 60
MOST_QUESTIONS, MAX_QUESTION = 2, 200
REPLY_TOKENS_A_STATEMENT = 120
SKIPPED = "skipped"

# Each request ends with this. A model that has lost count by then, or does not follow the form, is not believed.
CONTROL = "Lifeguards shall inspect the diving boards every morning."
CONTROL_HEADING = "From another document"
CONTROL_ANSWER = (MUST, "lifeguards", "every morning")

CASE_LINE = regex.compile(r"^\W*case\W+(\w+)", regex.I | regex.M)
NUMBERED_LINE = regex.compile(r"^[ |]*([0-9]{1,4}) *\|(.*)$", regex.M)
FIELD = regex.compile(r"\s*([TQDWFBC]):(.*)")
NOT_IN_A_TITLE = regex.compile(r"[\[\]{}<>\"*`?!=]|://")

Fields = dict[str, str]


def reader_of(model: Model) -> str:
    """Differs whenever the same section could be read differently."""
    endpoint = model.endpoint
    return digest(model.base_url, model.name, PROMPT.text, endpoint.purpose, endpoint.page_types, endpoint.glossary)


def request_for(pack: Sequence[Entry], endpoint: Endpoint) -> Request[list[Outcome]]:
    """The entries are of one document."""
    sections: list[dict[str, Any]] = []
    numbers = count(1)
    for headings, section in groupby((entry.statement for entry in pack), key=lambda statement: statement.section):
        statements = {next(numbers): text for text in abridged(section)}
        sections.append({"heading": " › ".join(headings)[-MAX_HEADING:], "statements": statements})
    sections.append({"heading": CONTROL_HEADING, "statements": {len(pack) + 1: CONTROL}})
    data = {**guidance(endpoint, [entry.text for entry in pack]), "title": pack[0].title, "sections": sections}
    room, source = REPLY_TOKENS_A_STATEMENT * (len(pack) + 1), pack[0].source
    return Request(PROMPT, data, lambda reply: outcomes_in(reply, pack), room, quotes=(source,), source=source)


def outcomes_in(reply: str, pack: Sequence[Entry]) -> list[Outcome]:
    lines = {int(number): _fields(rest) for number, rest in NUMBERED_LINE.findall(reply)}
    if not _passes_the_control(lines.get(len(pack) + 1, {})):
        raise Fault(Cause.MALFORMED)
    said = CASE_LINE.search(reply)
    case = said[1].lower() if said and said[1].lower() in CASES else ""
    return [
        Outcome(_annotation(lines[number], entry, pack, case)) if number in lines else Outcome(fallback=SKIPPED)
        for number, entry in enumerate(pack, 1)
    ]


def _fields(line: str) -> Fields:
    found = (FIELD.match(part) for part in line.split("|"))
    return {match[1]: "".join(filter(str.isprintable, " ".join(match[2].split()))) for match in found if match}


def _passes_the_control(fields: Fields) -> bool:
    is_right = tuple(fields.get(name, "").strip('."').lower() for name in "DWF") == CONTROL_ANSWER
    return is_right and bool(_topics(fields))


def _annotation(fields: Fields, entry: Entry, pack: Sequence[Entry], case: str) -> Annotation:
    statement = entry.statement
    own = [statement.text, *statement.context]
    neighbours = [other.text for other in pack if other.statement.section == statement.section]
    duty = fields.get("D", "").strip('."').lower()
    conditions = (_span(condition, own) for condition in _listed(fields, "C"))
    questions = [question for question in _listed(fields, "Q") if len(question) <= MAX_QUESTION]
    return Annotation(
        topics=_topics(fields),
        who=_span(fields.get("W", ""), [*own, *statement.section, *neighbours]),
        conditions=tuple(filter(None, conditions)),
        questions=tuple(questions[:MOST_QUESTIONS]),
        duty=duty if duty in DUTIES else "",
        how_often=_spans(fields, "F", own),
        by_when=_spans(fields, "B", own),
        case=case,
    )


def _listed(fields: Fields, name: str) -> list[str]:
    return [item.strip() for item in fields.get(name, "").split(";") if words(item)]


def _topics(fields: Fields) -> tuple[str, ...]:
    by_key: dict[str, str] = {}
    for topic in _listed(fields, "T"):
        is_a_title = len(topic) <= MAX_TOPIC and len(words(topic)) <= MAX_TOPIC_WORDS
        if is_a_title and name_key(topic) and not NOT_IN_A_TITLE.search(topic):
            by_key.setdefault(name_key(topic), topic)
    return tuple(by_key.values())[:MOST_TOPICS]


def _spans(fields: Fields, name: str, texts: Sequence[str]) -> str:
    return "; ".join(filter(None, (_span(item, texts) for item in _listed(fields, name))))


def _span(marked: str, texts: Sequence[str]) -> str:
    """The words as the first text that has them spells them. What a model did not find in the text is dropped."""
    if not words(marked := marked.strip(' ."')):
        return ""
    pattern = regex.compile(rf"(?<![A-Za-z0-9]){regex.escape(marked)}(?![A-Za-z0-9])", regex.I, cache_pattern=False)
    return next((found[0] for text in texts if (found := pattern.search(text))), "")
