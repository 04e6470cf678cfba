"""Sources of which little reached the wiki. What an editor rejected, or has yet to decide, is not counted as lost."""

from collections import Counter
from collections.abc import Iterator

from curation.lint.reading import current_revisions
from curation.lint.report import Found
from curation.planning.extracts import extract_of
from sources.models import Revision, Status
from wiki.clocks import Moment

MIN_LOST_BYTES = 500
# Rightly left out, however much of it there is.
FURNITURE = ("navigation", "page header", "page footer", "cookie notice", "table of contents", "comment", "image")
UNREAD_PAGES = "need OCR"


def check(moment: Moment) -> Iterator[Found]:
    for revision in current_revisions(moment):
        is_an_archive = revision.unit == "entry"
        if revision.status == Status.COMPILED and not is_an_archive and (loss := _loss(revision)):
            what, cause = loss
            yield Found((what,), f"{revision.source.name} is poorly covered. {cause}", source=revision.source_id)


def _loss(revision: Revision) -> tuple[str, str] | None:
    if note := next((note for note in revision.notes if UNREAD_PAGES in note), None):
        return "unread", note
    extract = extract_of(revision)
    if not extract.statements:
        return "empty", "It holds no statement, so nothing of it is in the wiki."
    stated = sum(statement.end - statement.start for statement in extract.statements)
    garbled = sum(s.end - s.start for s in extract.statements if "\ufffd" in s.quote)
    if 4 * garbled > stated:
        return "garbled", f"{garbled / stated:.0%} of its text has characters that could not be read."
    skipped: Counter[str] = Counter()
    for aside in extract.asides:
        if not aside.supports and aside.reason not in FURNITURE:
            skipped[aside.reason] += aside.end - aside.start
    if (lost := skipped.total()) > max(stated, MIN_LOST_BYTES):
        ((reason, _),) = skipped.most_common(1)
        return "skipped", f"{lost / (lost + stated):.0%} of its text was skipped, most of that as “{reason}”."
    return None
