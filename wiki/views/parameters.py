"""What a page's address says besides its path: the two clocks, typed text, and the place in a long list."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import cached_property
from typing import Any
from urllib.parse import quote, urlencode

from django.core.paginator import Page, Paginator
from django.http import HttpRequest
from django.utils import timezone

from tenants import days
from tenants.api.base import checked
from wiki.api.serializers import ClocksSerializer
from wiki.clocks import Moment
from wiki.search.question import MAX_QUESTION_LENGTH

KEPT = ("q", "question")


@dataclass(frozen=True)
class Clocks:
    """The clocks as the reader set them. One that is unset stays out of links, and so keeps running."""

    as_of: datetime | None = None
    valid_on: date | None = None
    path: str = ""  # where setting them leads
    kept: dict[str, str] = field(default_factory=dict)  # what was typed there

    @classmethod
    def of(cls, request: HttpRequest) -> "Clocks":
        given = checked(ClocksSerializer, request.GET, is_on_a_screen=True)
        kept = {name: text for name in KEPT if (text := typed(request, name))}
        return cls(**given, path=quote(request.path), kept=kept)

    @classmethod
    def showing(cls, moment: Moment) -> "Clocks":
        """The clocks that show a moment. `valid_on` is set only where it would not follow from `as_of`."""
        return cls(moment.as_of, None if moment == Moment.at(moment.as_of) else moment.valid_on)

    @property
    def looks_ahead(self) -> bool:
        """They show a later day, by all that is known now."""
        return self.as_of is None and self.moment.valid_on > Moment.at().valid_on

    @cached_property
    def moment(self) -> Moment:
        return Moment.at(self.as_of, self.valid_on)

    @property
    def is_whole_day(self) -> bool:
        return bool(self.as_of and self.as_of == days.end_of(timezone.localdate(self.as_of)))

    @property
    def fields(self) -> dict[str, str]:
        as_of = self.as_of and self.as_of.astimezone(UTC).isoformat().replace("+00:00", "Z")
        as_of = timezone.localdate(self.as_of).isoformat() if self.is_whole_day else as_of
        values = {"as_of": as_of, "valid_on": self.valid_on and self.valid_on.isoformat()}
        return {name: value for name, value in values.items() if value}

    @property
    def query(self) -> str:
        return f"?{urlencode(self.fields, safe=':')}" if self.fields else ""

    @property
    def now_url(self) -> str:
        return f"{self.path}?{urlencode(self.kept)}".rstrip("?")


def typed(request: HttpRequest, name: str) -> str:
    return request.GET.get(name, "").replace("\0", "").strip()[:MAX_QUESTION_LENGTH]


def paginate(request: HttpRequest, rows: Any, size: int = 50) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))
