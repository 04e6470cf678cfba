"""A ledger may say in a column of its own whether each amount is a debit or a credit."""

import re
from collections.abc import Sequence

from sources.language.english import scales as english
from sources.language.english.computing import COUNTED_COLUMNS
from sources.language.english.numbers import counted
from wiki.answers.computed.filtering import Untrusted
from wiki.answers.computed.tables import TableColumn, TableRow


def sides_to_net(column: TableColumn, rows: Sequence[TableRow]) -> TableColumn | None:
    """The column of sides, if these rows are on both and their amounts have no signs to show it."""
    if column.sides or not _may_have_sides(column):
        return None
    marks = [other for other in column.table.columns if _holds_sides(other)]
    if not marks:
        return None
    sides = min(marks, key=lambda other: (abs(other.at - column.at), -other.at))
    signs = {(side_in(sides, row), found.number < 0) for row in rows if (found := column.amount(row)) and found.number}
    used = {side for side, _ in signs}
    is_signed = len(signs) == len({is_negative for _, is_negative in signs}) == 2
    if len(used) < 2 or is_signed:
        return None
    if len(used) > 2:
        unmarked = [row for row in rows if not side_in(sides, row)]
        cause = f"{sides.name} marks neither a debit nor a credit in {counted(len(unmarked), 'row')}"
        raise Untrusted(unmarked, column, f"{cause} of {unmarked[0].place.source}. Fill it in, and upload it again.")
    amounts = [other for other in column.table.columns if _may_have_sides(other)]
    nearest = min(amounts, key=lambda other: (abs(other.at - sides.at), other.at))
    if nearest is not column:
        cause = f"{sides.name} marks debits and credits, and may be about {nearest.name} alone or {column.name} too."
        raise Untrusted(rows, column, f"{cause} Ask for one side at a time.")
    return sides


def side_in(sides: TableColumn, row: TableRow) -> str:
    return _side(row.cells[sides.at])


def _side(cell: str) -> str:
    return english.SIDES.get(cell.lower().removesuffix("."), "")


def _may_have_sides(column: TableColumn) -> bool:
    is_a_count = column.is_named(COUNTED_COLUMNS) or _is_called(english.COUNTS, column)
    is_one_side = column.is_named(("debit", "credit", english.DEBIT.lower(), english.CREDIT.lower()))
    is_no_amount = is_a_count or _is_called(english.NEVER_SCALED_COLUMN, column)
    return column.type == "number" and not is_no_amount and not is_one_side


def _holds_sides(column: TableColumn) -> bool:
    """Without a name that says so, "Dr" alone is a title and "C" and "D" are grades."""
    if _is_called(english.NAMES_A_WAY_TO_PAY, column):
        return False
    if _is_called(english.NAMES_A_SIDE, column):
        return any(map(_side, column.cells))
    are_sides = all(len(cell) > 1 and _side(cell) for cell in column.cells)
    return are_sides and len(set(map(_side, column.cells))) == 2


def _is_called(pattern: str, column: TableColumn) -> bool:
    return bool(re.search(pattern, column.name, re.IGNORECASE))
