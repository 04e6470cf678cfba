"""Who may read something, as a set of groups. The empty set is everyone."""

from collections.abc import Collection, Iterable

Audience = frozenset[int]
EVERYONE: Audience = frozenset()


def covers(wider: Collection[int], narrower: Collection[int]) -> bool:
    """Whether all who may read the second may read the first, whoever is in which group."""
    return not wider or (bool(narrower) and set(narrower) <= set(wider))


def of_any(audiences: Iterable[Collection[int]]) -> Audience:
    """Those who may read at least one of several things."""
    found = list(audiences)
    return frozenset().union(*found) if all(found) else EVERYONE


def narrowed(own: Collection[int], around: Collection[int]) -> Audience:
    """What is left of an audience inside a folder. One that shares no group with the folder's stays as it is."""
    return frozenset(set(own) & set(around) or own or around)
