"""The relations around some claims, as they are being derived again. Rows are read as they are needed."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import Q

from curation.compiler.periods import without
from sources.dating import Period
from wiki.models import Relation

SUPERSEDES, DISPUTES = Relation.Kind.SUPERSEDES.value, Relation.Kind.DISPUTES.value


class Edge(NamedTuple):
    kind: str
    claim: int
    other: int
    period: Period


class Network:
    def __init__(self) -> None:
        self.stored: dict[Edge, int] = {}  # with each row's id
        self._between: dict[int, dict[int, frozenset[Edge]]] = defaultdict(dict)  # under both of its claims
        self._read: set[int] = set()
        self._superseded: dict[int, list[Period]] = {}

    def read(self, claims: Collection[int]) -> None:
        """Those of these claims, and of their rivals, since a dispute counts only while the rival is in force."""
        self._read_own(claims)
        self._read_own({other for claim in claims for other in self._between[claim]})

    def rivals(self, claim: int) -> Collection[int]:
        return self._between[claim].keys()

    def between(self, claim: int, other: int) -> frozenset[Edge]:
        return self._between[claim].get(other, frozenset())

    def put(self, claim: int, other: int, edges: Iterable[Edge]) -> None:
        """Replace all that is between two claims."""
        wanted = frozenset(edges)
        for one, another in ((claim, other), (other, claim)):
            self._superseded.pop(one, None)
            if wanted:
                self._between[one][another] = wanted
            else:
                self._between[one].pop(another, None)

    def edges(self) -> set[Edge]:
        return {edge for rivals in self._between.values() for edges in rivals.values() for edge in edges}

    def tells_readers_more(self, edge: Edge) -> bool:
        """Whether on some day it would take a claim out of force, or mark one as disputed that is not."""
        if edge.kind == SUPERSEDES:
            return bool(without(edge.period, self._days_superseded(edge.other)))
        unmarked = without(edge.period, self._days_superseded(edge.claim) + self._days_superseded(edge.other))
        for rival, edges in self._between[edge.claim].items():
            if not unmarked:
                break
            disputes = (each.period for each in edges if each.kind == DISPUTES and each.claim == edge.claim)
            marked = [days for period in disputes for days in without(period, self._days_superseded(rival))]
            unmarked = [days for period in unmarked for days in without(period, marked)]
        return bool(unmarked)

    def _days_superseded(self, claim: int) -> list[Period]:
        if claim not in self._superseded:
            edges = (edge for found in self._between[claim].values() for edge in found)
            self._superseded[claim] = [e.period for e in edges if e.kind == SUPERSEDES and e.other == claim]
        return self._superseded[claim]

    def _read_own(self, claims: Collection[int]) -> None:
        if not (unread := set(claims) - self._read):
            return
        rows = Relation.objects.filter(Q(claim__any=unread) | Q(other__any=unread), closed_at=None)
        columns = ("pk", "kind", "claim", "other", "valid_from", "valid_to")
        found = defaultdict(list)
        for pk, kind, claim, other, start, end in rows.values_list(*columns):
            if kind != Relation.Kind.REVISES and claim not in self._read and other not in self._read:
                self.stored[edge := Edge(kind, claim, other, Period(start, end))] = pk
                found[min(claim, other), max(claim, other)].append(edge)
        for (claim, other), edges in found.items():
            self.put(claim, other, edges)
        self._read |= unread
