"""Join the extracts of a source's passages, and give each statement its home page."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from curation.compiler.statements import Aside, Extract, Shape, Statement
from sources.digests import digest
from sources.language.terms import name_key
from tenants.batches import batched

MAX_OWN_CLAIMS = 400  # every event holds a whole page, so pages must stay small


def assemble(extracts: Iterable[tuple[int, Extract]], *, source_name: str, title: str) -> Extract:
    """`extracts` pairs each passage's extract with the byte at which the passage starts."""
    statements, asides = [], []
    rows: Counter[str] = Counter()
    for offset, extract in extracts:
        asides += [aside._replace(start=aside.start + offset, end=aside.end + offset) for aside in extract.asides]
        for found in extract.statements:
            fingerprint = found.fingerprint
            if found.shape == Shape.ROW:  # two equal rows are two facts
                rows[fingerprint] += 1
                fingerprint = digest(fingerprint, source_name, rows[fingerprint])
            moved = {name: getattr(found, name) + offset for name in ("start", "end", "block")}
            statements.append(replace(found, **moved, fingerprint=fingerprint))
    for page, housed in _pages(statements, title):
        for statement in housed:
            vars(statement)["page"] = page  # nobody else has it yet, and a second copy of a long sheet is large
    return Extract(tuple(statements), tuple(_as_used(aside, statements, title) for aside in asides))


def _as_used(aside: Aside, statements: list[Statement], title: str) -> Aside:
    """A heading or a table's header with no claim under it is shown nowhere, so it counts as skipped."""
    at = bisect_left(statements, aside.end, key=lambda statement: statement.start)
    below = statements[at : at + 1]
    if aside.heading:
        is_shown = name_key(aside.heading) == name_key(title) or any(aside.heading in each.section for each in below)
    else:
        is_shown = aside.reason != "table header" or any(each.shape == Shape.ROW for each in below)
    return aside if is_shown else aside._replace(reason=f"{aside.reason} with nothing under it", supports=False)


def _pages(statements: list[Statement], title: str) -> Iterator[tuple[str, list[Statement]]]:
    """The main page keeps the opening sections. The rest go to further pages, whole where they fit."""
    parts: list[list[Statement]] = [[]]
    for _, section in groupby(statements, key=lambda statement: statement.section[:1]):
        for piece in batched(section, MAX_OWN_CLAIMS):
            if len(parts[-1]) + len(piece) > MAX_OWN_CLAIMS:
                parts.append([])
            parts[-1] += piece
    yield title, parts[0]
    names: Counter[str] = Counter({title: 1})
    for part in parts[1:]:
        name = ": ".join([title, *part[0].section[:1]])
        names[name] += 1
        yield name if names[name] == 1 else f"{name} (part {names[name]})", part
