"""What a page's address says besides its path: the two clocks, and the place in a long list."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

from tenants.errors import Refusal
from wiki.api.serializers import ClocksSerializer
from wiki.clocks import Moment

EXPECTED = {
    "as_of": "as_of must be a date and time, such as 2025-03-31T14:30.",
    "valid_on": "valid_on must be a date, such as 2025-03-31.",
}


@dataclass(frozen=True)
class Clocks:
    """The clocks as the reader set them. One that is unset stays out of links, and so keeps running."""

    as_of: datetime | None = None
    valid_on: date | None = None

    @classmethod
    def of(cls, request: HttpRequest) -> "Clocks":
        given = ClocksSerializer(data=request.GET)
        if not given.is_valid():
            raise Refusal(" ".join(EXPECTED[name] for name in given.errors))
        return cls(**given.validated_data)

    @property
    def moment(self) -> Moment:
        return Moment.at(self.as_of, self.valid_on)

    @property
    def fields(self) -> dict[str, str]:
        as_of = self.as_of and self.as_of.astimezone(UTC).isoformat().replace("+00:00", "Z")
        values = {"as_of": as_of, "valid_on": self.valid_on and self.valid_on.isoformat()}
        return {name: value for name, value in values.items() if value}

    @property
    def query(self) -> str:
        return f"?{urlencode(self.fields, safe=':')}" if self.fields else ""


def paginate(request: HttpRequest, rows: Any, size: int = 50) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))
