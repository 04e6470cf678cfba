from dataclasses import dataclass, field
from datetime import datetime

from wiki.models import Alias


@dataclass
class Change:
    """One apply in progress: who it is by, and what it has touched so far."""

    candidate: int
    actor: str
    reviewed: bool
    at: datetime
    pages: set[int] = field(default_factory=set)
    named: set[int] = field(default_factory=set)  # pages that have gained a name
    claims: set[int] = field(default_factory=set)  # whose evidence or relations changed
    wordings: set[int] = field(default_factory=set)  # whose evidence changed
    reshown: set[int] = field(default_factory=set)  # claims that may be shown differently, whatever their evidence
    keys: set[str] = field(default_factory=set)  # that name another page than before
    new_keys: set[str] = field(default_factory=set)  # that named no page before
    aliases: dict[str, Alias | None] = field(default_factory=dict)  # those that it has looked up, by key
    # When several candidates are applied as one:
    actors: dict[int, str] = field(default_factory=dict)  # by candidate
    authors: dict[int, int] = field(default_factory=dict)  # by page, the last candidate to give it claims of its own
    unopposed: set[int] = field(default_factory=set)  # new claims that are known to conflict with none
    only_adds: bool = False  # evidence or names, so that nothing but the relations can take a claim off a page
    put_off: bool = False  # some pages' events, for a job to write
