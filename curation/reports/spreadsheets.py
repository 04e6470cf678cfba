"""CSV files that open safely in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

from django.http import HttpResponse

# Not only at a cell's start: a spreadsheet that splits at ";" or a tab makes several cells of one.
BEFORE_A_FORMULA = re.compile(r"(^|[;\t\r\n])(?=\s*[=+\-@])")


def as_text(cell: Any) -> Any:
    """Keep text from being run as a formula."""
    return BEFORE_A_FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell


def table(rows: Iterable[Iterable[Any]]) -> str:
    csv.writer(output := io.StringIO()).writerows(map(as_text, row) for row in rows)
    return output.getvalue()


def download(name: str, text: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    # Without the mark at the start, Excel reads it as Latin-1.
    return HttpResponse(f"\ufeff{text}", content_type="text/csv; charset=utf-8", headers=headers)
