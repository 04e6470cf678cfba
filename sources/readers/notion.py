"""Notion exports each database twice: `X_all.csv` is all of it, and `X.csv` is what its view shows."""

import csv
from collections import Counter
from collections.abc import Mapping
from io import StringIO

from sources.document import Member
from sources.readers.decoding import decode


def views(members: Mapping[str, Member]) -> list[str]:
    """The files of an archive that only repeat rows and columns of another."""
    wholes = {path: members.get(f"{path.removesuffix('.csv')}_all.csv") for path in members if path.endswith(".csv")}
    return [path for path, whole in wholes.items() if whole and _is_part_of(members[path], whole)]


def _is_part_of(view: Member, whole: Member) -> bool:
    shown, everything = (csv.DictReader(StringIO(decode(file.content or b""))) for file in (view, whole))
    try:
        names = shown.fieldnames or []
        ours, theirs = (Counter(tuple(map(row.get, names)) for row in rows) for rows in (shown, everything))
    except csv.Error:
        return False
    return ours <= theirs
