"""Search-only sources that keep answering, so that readers rely on text which nobody has reviewed."""

from collections import Counter
from collections.abc import Iterator

from curation.lint.reading import RECENT_DAYS, current_revisions, recent_answers
from curation.lint.report import Found
from sources.models import Status
from wiki.clocks import Moment

MIN_ANSWERS = 3


def check(moment: Moment) -> Iterator[Found]:
    quoting = recent_answers().exclude(raw_sources=[]).values_list("raw_sources", flat=True)
    answers = Counter(source for sources in quoting for source in sources)
    raw = [revision.source for revision in current_revisions(moment) if revision.status == Status.SEARCH_ONLY]
    for source in sorted(raw, key=lambda source: -answers[source.pk]):
        if answers[source.pk] >= MIN_ANSWERS:
            summary = (
                f"{source.name} is search-only, yet gave {answers[source.pk]:,} answers in the last {RECENT_DAYS} "
                "days. Compile it, so that what it says is reviewed and checked against the other sources."
            )
            yield Found((), summary, source=source.pk)
