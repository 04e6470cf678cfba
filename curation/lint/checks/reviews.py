"""Sources whose review date has come: the one set in Trail, or else the one in their front matter."""

from collections.abc import Iterator
from datetime import date

import regex

from curation.lint.reading import current_revisions
from curation.lint.report import Found
from sources.language.dates import parse_date
from sources.models import Revision
from wiki.clocks import Moment

# Not "review date", which as often means the last review as the next.
FRONT_MATTER_KEYS = ("reviewby", "reviewdue", "nextreview", "nextreviewdate")


def check(moment: Moment) -> Iterator[Found]:
    days = ((revision.source.review_on or _stated(revision), revision.source) for revision in current_revisions(moment))
    due = [(day, source) for day, source in days if day and day <= moment.valid_on]
    for day, source in sorted(due, key=lambda pair: pair[0]):
        owner = f"{source.owner} answers for it." if source.owner else "It has no owner."
        summary = f"{source.name} was due for review on {day}. {owner} Once it is read, set its next review date."
        yield Found((str(day),), summary, source=source.pk)


def _stated(revision: Revision) -> date | None:
    stated = (value for key, value in revision.front_matter if regex.sub(r"[\W_]", "", key) in FRONT_MATTER_KEYS)
    return next(filter(None, map(parse_date, stated)), None)
