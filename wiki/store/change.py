from dataclasses import dataclass, field
from datetime import datetime


@dataclass
class Change:
    """One apply in progress. Its rows say what it did, so this holds only what must be derived again afterwards."""

    at: datetime
    candidate: int  # The one whose operations are being carried out.
    claims: set[int] = field(default_factory=set)  # Their relations must be derived again.
    wordings: set[int] = field(default_factory=set)  # Their sources support them differently than before.
    reshown: set[int] = field(default_factory=set)  # Claims that are shown differently, whatever their evidence.
    rewritten: set[int] = field(default_factory=set)  # Pages that an erasure has changed, of which it leaves no row.
    new_keys: set[str] = field(default_factory=set)  # They named no page before, so earlier claims may mention them.
    unused_keys: set[str] = field(default_factory=set)  # They are known to name no page, which saves looking.
    reweighs_a_source: bool = False  # Its authority has changed, or what it amends.

    @property
    def opening(self) -> dict[str, object]:
        """The columns of a row that this adds."""
        return {"recorded_at": self.at, "opened_by": self.candidate}

    @property
    def closing(self) -> dict[str, object]:
        return {"closed_at": self.at, "closed_by": self.candidate}
