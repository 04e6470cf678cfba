"""Find the edits that several sources make alike, such as a new name, so that each is one decision."""

from dataclasses import dataclass, field

from django.db.models import QuerySet

from curation.models import Candidate, Kind
from curation.operations import Operation, Replace, Reword
from curation.planning.candidates import substituted
from curation.planning.edits import FEWEST_REPEATS
from sources.digests import digest

MOST_READ = 2000  # Candidates that are looked through for what to offer.


@dataclass
class SharedSubstitution:
    key: str
    words: str = ""
    claims: list[int] = field(default_factory=list)
    changesets: set[int] = field(default_factory=set)
    candidates: set[int] = field(default_factory=set)


def key_of(operation: Operation) -> str:
    """Equal for edits that make the same substitution and no other change. One that conflicts is decided alone."""
    if not isinstance(operation, Reword | Replace) or operation.rivals or operation.columns:
        return ""
    return digest(operation.substitutions) if operation.substitutions else ""


def substitutions_in(waiting: QuerySet[Candidate], *, most_read: int | None = None) -> dict[str, SharedSubstitution]:
    found: dict[str, SharedSubstitution] = {}
    for candidate in waiting.filter(kind=Kind.SUPERSEDE).order_by("id")[:most_read]:
        for operation in candidate.operations:
            if isinstance(operation, Reword | Replace) and (key := key_of(operation)):
                shared = found.setdefault(key, SharedSubstitution(key, substituted(operation)))
                shared.claims.append(operation.claim)
                shared.changesets.add(candidate.changeset_id)
                shared.candidates.add(candidate.pk)
    return found


def shared_in(waiting: QuerySet[Candidate]) -> list[SharedSubstitution]:
    """Those that run through several changesets, the commonest first."""
    found = substitutions_in(waiting, most_read=MOST_READ).values()
    shared = (each for each in found if len(each.changesets) > 1 and len(each.claims) >= FEWEST_REPEATS)
    return sorted(shared, key=lambda each: -len(each.claims))
