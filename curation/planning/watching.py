"""Find the sources whose pending candidates an apply may have overtaken, and as few others as can be.

A source watches the frame keys of its pending statements. Sources from one template share all their keys, so keys
alone would have each apply plan every one of them again.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import Q

from curation.compiler.precedence import Origin
from curation.models import Candidate, Status, Watch
from curation.operations import Operation, Publish, is_disputed
from curation.planning import matching
from curation.planning.desk import Desk
from curation.planning.editions import Edition
from sources.language.frames import Frame
from tenants import days
from wiki.clocks import Moment
from wiki.models import Evidence, Hold, Relation, Wording
from wiki.store.change import Change

# A statement with more rivals than it lists is not changed by one more that it would leave out. So it watches its keys
# in another form, which such a rival does not call. Each form is the key with one of these flipped into its last bits.
ANY_RIVAL, RIVAL_IN_FORCE, UNMARKED_RIVAL = 0, 1, 2
CALLED_BY = {
    Relation.Kind.SUPERSEDES.value: [ANY_RIVAL],
    Relation.Kind.DISPUTES.value: [ANY_RIVAL, RIVAL_IN_FORCE],
    "": [ANY_RIVAL, RIVAL_IN_FORCE, UNMARKED_RIVAL],
}

Watched = tuple[int, tuple[str, ...]]  # a key, and the words without which no claim under it is a rival


class _Stated(NamedTuple):
    """A row of evidence, from today on."""

    origin: Origin
    start: date
    end: date
    stated_on: date | None

    def stands_in_for(self, other: "_Stated") -> bool:
        """Whether a rival would fare no differently with the other beside it, whatever their titles."""
        a, b = self.origin, other.origin
        if (a.authority, a.amends_source, a.amends_title_key) != (b.authority, b.amends_source, b.amends_title_key):
            return False
        if a.is_draft != b.is_draft:
            return False
        is_as_late = self.stated_on >= other.stated_on if self.stated_on and other.stated_on else False
        return self.start <= other.start and other.end <= self.end and (is_as_late or self.stated_on == other.stated_on)


def watched_by(held: Iterable[Operation], edition: Edition, desk: Desk) -> Iterator[Watched]:
    origin = edition.origin
    waiting = [operation for operation in held if isinstance(operation, Publish)]
    for operation in waiting:
        statement = desk.statements(edition.revision)[operation.statement]
        subject = () if origin.is_amendment else statement.frame.within
        form = ANY_RIVAL
        if operation.more_rivals:
            form = UNMARKED_RIVAL if is_disputed(operation) else RIVAL_IN_FORCE
            yield _key("statement", statement.fingerprint), ()  # Another source may publish the very statement.
        yield from ((key ^ form, subject) for key in statement.frame.keys)
    if waiting:
        yield from ((_key("title", title), ()) for title in (origin.title_key, origin.amends_title_key) if title)


def watch(wanted: Mapping[int, set[Watched]]) -> None:
    """Replace what some sources watch."""
    rows = Watch.objects.filter(source__any=wanted).values_list("source", "key", "subject", "pk")
    known = {(source, (key, tuple(subject))): pk for source, key, subject, pk in rows}
    pairs = {(source, watched) for source, own in wanted.items() for watched in own}
    Watch.objects.filter(pk__any=[known[pair] for pair in known.keys() - pairs]).delete()
    new = (Watch(source_id=source, key=key, subject=list(subject)) for source, (key, subject) in pairs - known.keys())
    Watch.objects.bulk_create(new, batch_size=2000)


def overtaken_by(change: Change, *, changes_a_source: bool) -> set[int]:
    """`changes_a_source`: its authority or what it amends, so that its evidence counts differently than it did."""
    if not (change.wordings or change.reshown) or not Watch.objects.exists():
        return set()
    moment = Moment(None, days.today(change.at))
    changed, others = _evidence(change, moment.valid_on)
    felt, keys, sources = set[int](), set[int](), set[int]()
    for wording, (stated, rows) in changed.items():
        rest = others[stated]
        if changes_a_source or not all(any(other.stands_in_for(row) for other in rest) for row in rows):
            felt.add(wording)
            continue
        # Other sources say the same with as much weight. Only whoever tells them from this one can be affected.
        titles, stating = {other.origin.title_key for other in rest}, {other.origin.source for other in rest}
        new_titles = {row.origin.title_key for row in rows} - titles
        if new_titles and len(titles) == 1:
            felt.add(wording)
        keys.update(_key("title", title) for title in new_titles)
        if len(stating) == 1:  # a source has no rival in what it alone states
            sources |= stating
    authors = {row.origin for _, rows in changed.values() for row in rows}
    concerned = Q(key__any=keys) | Q(source__any=sources) | Q(source__amends__any={each.source for each in authors})
    found = set(Watch.objects.filter(concerned).values_list("source", flat=True).distinct())
    return found | _watching(felt, change.reshown, moment, is_amending=any(each.is_amendment for each in authors))


def _evidence(
    change: Change, today: date
) -> tuple[dict[int, tuple[str, list[_Stated]]], defaultdict[str, list[_Stated]]]:
    """By wording, its fingerprint and the rows that an apply may have changed. By fingerprint, those that it left."""
    claims = Wording.objects.filter(pk__any=change.wordings).values("claim")
    evidence = Evidence.objects.filter(Q(closed_at=None) | Q(closed_at=change.at), claim__in=claims, valid_to__gt=today)
    columns = ("wording", "wording__fingerprint", "closed_at", "revision", "valid_from", "valid_to", "stated_on")
    rows = list(evidence.values_list(*columns))
    origins = matching.origins(row[3] for row in rows)
    changed, others = dict[int, tuple[str, list[_Stated]]](), defaultdict(list)
    for wording, fingerprint, closed_at, revision, start, end, stated_on in rows:
        stated = _Stated(origins[revision], max(start, today), end, stated_on)
        if wording in change.wordings:
            changed.setdefault(wording, (fingerprint, []))[1].append(stated)
        elif not closed_at:
            others[fingerprint].append(stated)
    return changed, others


def _watching(wordings: Collection[int], claims: Collection[int], moment: Moment, *, is_amending: bool) -> set[int]:
    """The sources that have one of these wordings or claims for a rival, or might have."""
    if not (wordings or claims):
        return set()
    chosen = Wording.objects.filter(Q(pk__any=wordings) | Q(claim__any=claims)).distinct("claim", "fingerprint")
    rows: Sequence[Wording] = list(chosen.only("claim", "fingerprint", "layout", "stored_frame"))
    ids = {row.claim_id for row in rows}
    stated = set(Evidence.objects.filter(claim__any=ids, closed_at=None).values_list("claim", flat=True).distinct())
    marks = matching.marks(ids, moment)
    keys = {_key("statement", row.sentence) for row in rows}
    for row in rows:
        forms = CALLED_BY[marks.get(row.claim_id, "")] if row.claim_id in stated else [ANY_RIVAL]
        keys.update(key ^ form for key in row.frame.keys for form in forms)
    watches = Watch.objects.filter(key__any=keys)
    if not is_amending:
        watches = watches.filter(subject__contained_by=sorted(_words(row.frame for row in rows)))
    holds = Hold.objects.filter(claim__any=ids, closed_at=None)
    listing = Candidate.objects.filter(pk__in=holds.values("candidate"), status=Status.PENDING)
    return {
        *watches.values_list("source", flat=True).distinct(),
        *listing.exclude(changeset__revision=None).values_list("changeset__source", flat=True).distinct(),
    }


def _words(frames: Iterable[Frame]) -> set[str]:
    return {word for frame in frames for word in frame.words}


def _key(kind: str, text: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"{kind} {text}".encode(), digest_size=8).digest(), signed=True)
