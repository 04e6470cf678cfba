from dataclasses import dataclass, field
from datetime import datetime


@dataclass
class Change:
    """One apply in progress: who it is by, and what it has touched so far."""

    candidate: int
    actor: str
    reviewed: bool
    at: datetime
    pages: set[int] = field(default_factory=set)
    claims: set[int] = field(default_factory=set)  # whose evidence or relations changed
    wordings: set[int] = field(default_factory=set)  # whose evidence changed
    reshown: set[int] = field(default_factory=set)  # claims that are unchanged, but may be shown in another place
    keys: set[str] = field(default_factory=set)  # that name another page than before
