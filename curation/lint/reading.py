"""What several checks read."""

from collections import defaultdict
from datetime import timedelta
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import unquote

import regex
from django.db.models import QuerySet
from django.utils import timezone

from curation.apply.homes import ADDRESS_KEYS
from sources.language.names import link_key
from sources.models import Revision, Status
from sources.queries import revision_in_force
from sources.readers import DOCUMENT_EXTENSIONS
from wiki.clocks import ADDRESS, Moment, in_force
from wiki.models import Alias, Answer, Page
from wiki.pages.listing import listed

RECENT_DAYS = 90
WEB_PAGES = frozenset({"", ".php", ".asp", ".aspx", ".jsp"})


def recent_answers() -> QuerySet[Answer]:
    return Answer.objects.filter(created_at__gt=timezone.now() - timedelta(days=RECENT_DAYS))


def revisions_by_source() -> list[list[Revision]]:
    """Each source's revisions, oldest first."""
    by_source = defaultdict(list)
    for revision in Revision.objects.select_related("source").order_by("source__name", "number"):
        by_source[revision.source_id].append(revision)
    return list(by_source.values())


def current_revision(revisions: list[Revision], moment: Moment) -> Revision | None:
    current = revision_in_force(revisions, moment.valid_on)
    return next((revision for revision in revisions if revision.pk == current), None)


def current_revisions(moment: Moment) -> list[Revision]:
    return [current for revisions in revisions_by_source() if (current := current_revision(revisions, moment))]


class StatedLink(NamedTuple):
    """A link in a claim that is in force."""

    source: int
    source_name: str
    page: int
    claim: int
    label: str
    target: str

    @property
    def path(self) -> str:
        return unquote(regex.split(r"[#?]", self.target)[0])

    @property
    def extension(self) -> str:
        suffix = PurePosixPath(self.path).suffix.lower()
        return suffix if regex.fullmatch(r"\.[a-z][a-z\d]{1,5}", suffix) else ""

    @property
    def key(self) -> str:
        """Of the source that it means. Empty for a link to the web, to an image and the like, or within a page."""
        return link_key(self.target) if self.extension in DOCUMENT_EXTENSIONS | WEB_PAGES else ""


def stated_links(moment: Moment) -> list[StatedLink]:
    rows = in_force(moment).exclude(wording__layout__links=[]).order_by("source__name", "start")
    columns = ("source", "source__name", "page", "claim", "wording__layout__links")
    return [StatedLink(*row[:4], *link) for row in rows.values_list(*columns) for link in row[4]]


class Addresses:
    """Where relative links lead."""

    def __init__(self, moment: Moment) -> None:
        self.moment = moment
        self.present: dict[str, list[Revision]] = defaultdict(list)  # compiled or not
        self.retracted: dict[str, Revision] = {}
        for revisions in revisions_by_source():
            latest = current_revision(revisions, moment) or revisions[-1]
            stated = (value for key, value in latest.front_matter if key in ADDRESS_KEYS)
            for key in {link_key(address) for address in (latest.source.name, *stated)}:
                if latest.status == Status.RETRACTED:
                    self.retracted[key] = latest
                else:
                    self.present[key].append(latest)

    def leads_somewhere(self, key: str) -> bool:
        return key in self.present or key in self._pages

    def page_called(self, key: str) -> Page | None:
        """The document whose title is the last part of an address. A topic's page does not stand in for one."""
        page = self._pages.get(key.removeprefix(ADDRESS))
        return page if page and page.is_own else None

    @cached_property
    def _pages(self) -> dict[str, Any]:
        live = listed(self.moment).in_bulk()
        aliases = Alias.objects.filter(closed_at=None).values_list("key", "page")
        return {key: live[page] for key, page in aliases if page in live}
