"""Which revisions can be applied together. Each is planned against the wiki, and not against the others."""

from collections.abc import Iterator, Sequence

from curation.operations import Add, Operation, Publish
from curation.planning import matching
from curation.planning.desk import Desk
from curation.planning.editions import Edition
from curation.planning.matching import Side
from curation.planning.published import Published
from curation.planning.rivals import side_of


class Wave:
    """Editions whose plans would be the same if the earlier ones had been applied first."""

    def __init__(self, desk: Desk) -> None:
        self.editions: list[Edition] = []
        self.is_closed = False  # One of them changes what is published, so any later plan may be out of date.
        self._desk = desk
        self._publishing: set[int] = set()  # sources
        self._contested: set[str] = set()  # The fingerprints of the statements that arrive with rivals.
        self._arriving = Published()
        self._unread: list[tuple[Edition, Sequence[Operation]]] = []  # Most waves are of one, and compare nothing.

    def admits(self, edition: Edition, operations: Sequence[Operation]) -> bool:
        """False if an earlier edition publishes something that bears on this plan."""
        if not self._publishing:
            return True
        if edition.source in self._publishing:
            return False
        self._read_arrivals()
        return not any(self._meets(side) for _, side in self._sides(edition, operations))

    def add(self, edition: Edition, *, published: Sequence[Operation]) -> None:
        self.editions.append(edition)
        if published:
            self._publishing.add(edition.source)
            self._unread.append((edition, published))
            self.is_closed = not all(isinstance(operation, Add) for operation in published)

    def _read_arrivals(self) -> None:
        for edition, published in self._unread:
            for operation, side in self._sides(edition, published):
                self._arriving.expect(side)
                if operation.rivals:
                    self._contested.add(side.fingerprint)
        self._unread = []

    def _meets(self, side: Side) -> bool:
        rivals = (other for other in self._arriving.alike(side) if matching.about(side, other))
        return side.fingerprint in self._contested or any(rivals)

    def _sides(self, edition: Edition, operations: Sequence[Operation]) -> Iterator[tuple[Publish, Side]]:
        statements = self._desk.statements(edition.revision)
        for operation in operations:
            if isinstance(operation, Publish) and statements[operation.statement].frame.keys:
                yield operation, side_of(statements[operation.statement], edition)
