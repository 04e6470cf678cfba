"""Keep text in a CSV file from being run as a formula."""

import re
from typing import Any

# Not only at a cell's start: a spreadsheet that splits at ";" or a tab makes several cells of one.
BEFORE_A_FORMULA = re.compile(r"(^|[;\t\r\n])(?=\s*[=+\-@])")


def as_text(cell: Any) -> Any:
    return BEFORE_A_FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell
