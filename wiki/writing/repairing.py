"""Give a writer one chance to mend the lines that failed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tenants.llm import calling
from tenants.llm.models import Purpose
from tenants.llm.requests import NUMBER, TEXT, Prompt, Request, handle_in, list_of, record, records_in, text_in
from tenants.llm.setup import Model
from tenants.llm.waiting import Patience
from wiki.writing.lines import CITATIONS, Line, Text, cells_of, cited_in, plain
from wiki.writing.quotes import listed, sources_of, without_blanks

PROMPT = Prompt("wiki.writing", "repair.v1.txt", Purpose.REPAIR, record(lines=list_of(record(n=NUMBER, text=TEXT))))
TOKENS_A_LINE = 250


def repair(model: Model, flawed: Sequence[tuple[Text, Mapping[int, str]]], patience: Patience | None) -> list[Text]:
    """Each text comes with what is wrong with its lines, by position. A line that is not mended stays as it was."""
    requests = [_request(text, flaws) for text, flaws in flawed]
    replies = calling.usable_replies(model, requests, patience)
    return [mended or text for (text, _), mended in zip(flawed, replies, strict=True)]


def _request(text: Text, flaws: Mapping[int, str]) -> Request[Text]:
    def read(reply: str) -> Text:
        lines = list(text.lines)
        for found in records_in(reply, "lines"):
            at = handle_in(found, "n", len(lines))
            if at is not None and at in flaws:
                lines[at] = _mended(text.lines[at], plain(text_in(found, "text")), len(text.quotes))
        return replace(text, lines=lines)

    cited = {at for line in text.lines for at in line.cites}
    # A line may have failed for citing too little, so it is offered all the claims if it cites none.
    is_uncited = not all(text.lines[at].cites for at in flaws)
    claims = [claim for at, claim in enumerate(listed(text.quotes)) if at in cited or is_uncited]
    lines = [
        without_blanks({"n": at + 1, "text": _written(line), "columns": line.columns, "flaw": flaws.get(at)})
        for at, line in enumerate(text.lines)
    ]
    data = without_blanks({"question": text.question, "heading": text.heading, "claims": claims, "lines": lines})
    sources = sources_of(text.quotes)
    source = "" if text.question else "".join(sources[:1])
    return Request(PROMPT, data, read, TOKENS_A_LINE * len(flaws), sources, source, text.question)


def _written(line: Line) -> str:
    marks = "".join(f"[{at + 1}]" for at in line.cites)
    return f"{' | '.join(line.cells) or line.text} {marks}".rstrip()


def _mended(line: Line, written: str, count: int) -> Line:
    text, cells = CITATIONS.sub("", written).strip(), cells_of(written)
    mended = replace(line, text=text, cites=cited_in(written, count))
    if not text or not mended.cites or mended.is_lead_in != line.is_lead_in:
        return line
    if line.cells:
        return mended.with_cells(cells) if len(cells) == len(line.cells) else line
    return mended
