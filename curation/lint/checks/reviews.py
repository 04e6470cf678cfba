"""Sources whose review date has come: the one set in Trail, or else the one in their front matter."""

from collections.abc import Iterator
from datetime import date

from curation.lint.reading import current_revisions
from curation.lint.report import Found
from sources.dating import values_of
from sources.language.dates import parse_date
from sources.models import Revision, Source
from sources.readers.grid import customs
from tenants.days import locale
from wiki.clocks import Moment

# Not "review date", which as often means the last review as the next.
FRONT_MATTER_KEYS = ("reviewby", "reviewdue", "nextreview", "nextreviewdate")


def due_reviews(moment: Moment) -> list[tuple[date, Source]]:
    days = ((revision.source.review_on or _stated(revision), revision.source) for revision in current_revisions(moment))
    due = [(day, source) for day, source in days if day and day <= moment.valid_on]
    return sorted(due, key=lambda pair: pair[0])


def check(moment: Moment) -> Iterator[Found]:
    for day, source in due_reviews(moment):
        owner = f"{source.owner} answers for it." if source.owner else "It has no owner."
        summary = f"{source.name} was due for review on {day}. {owner} Once it is read, set its next review date."
        yield Found((str(day),), summary, source=source.pk)


def _stated(revision: Revision) -> date | None:
    custom = customs.of_locale(customs.DATES, locale())
    orders = (False, True) if custom is None else (bool(custom),)
    for value in values_of(FRONT_MATTER_KEYS, revision.front_matter):
        if readings := [day for day_first in orders if (day := parse_date(value, day_first=day_first))]:
            return min(readings)  # a review that is early does no harm
    return None
