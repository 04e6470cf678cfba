"""Keep each claim to one sentence on each day, as a clean compile has it.

A rewording keeps its claim. If the earlier words then come from another source, or come back by an undo, they join that
claim too. One of the two sentences leaves for a claim of its own, and from then on those words always go there.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import combinations

from django.db.models import Count

from curation.apply import decisions, wordings
from curation.compiler.fingerprints import spelled_quote, spelled_text, targets
from curation.planning.identities import moved_to
from sources.dating import Period
from tenants import days
from wiki.models import Evidence, Relation, Wording
from wiki.store import evidence
from wiki.store.change import Change

Sentences = dict[str, list[Evidence]]  # A claim's standing rows, by fingerprint.
_READ = (
    *("claim", "source", "valid_from", "valid_to", "revision__original"),
    *(f"wording__{name}" for name in ("fingerprint", "text", "quote", "shape", "layout")),
)


def follow(change: Change) -> None:
    if not change.claims:
        return
    counted = Wording.objects.filter(claim__any=change.claims).values("claim")
    reworded = counted.annotate(sentences=Count("fingerprint", distinct=True)).filter(sentences__gt=1).values("claim")
    standing = Evidence.objects.filter(claim__in=reworded, closed_at=None, stands_for=None)
    rows = standing.select_related("wording", "revision").only(*_READ)
    claims: dict[int, Sentences] = defaultdict(lambda: defaultdict(list))
    for row in rows.annotate(moved_to=moved_to("wording__fingerprint")).order_by("id"):
        if row.moved_to not in (None, row.claim_id):
            _move([row], row.moved_to, change)
        elif not row.wording.is_part:
            claims[row.claim_id][row.wording.fingerprint].append(row)
    for claim, sentences in claims.items():
        if any(_clash(*pair) for pair in combinations(sentences.values(), 2)):
            _part(claim, sentences, change)


def _clash(ours: Iterable[Evidence], theirs: Sequence[Evidence]) -> bool:
    return any(_days(a) & _days(b) and not _differ_by_compiler(a, b) for a in ours for b in theirs)


def _days(row: Evidence) -> Period:
    return Period(row.valid_from, row.valid_to)


def _differ_by_compiler(a: Evidence, b: Evidence) -> bool:
    """Sources are read again one at a time, and the claims that they share must outlast that."""
    if a.revision.original_id or b.revision.original_id:
        return spelled_quote(a.wording.quote, a.wording.shape) == spelled_quote(b.wording.quote, b.wording.shape)
    return _said(a.wording) == _said(b.wording)


def _said(wording: Wording) -> tuple[object, ...]:
    return spelled_text(wording.text, wording.quote, wording.shape), wording.context, targets(wording.layout["links"])


def _part(claim: int, sentences: Sentences, change: Change) -> None:
    """What readers were being shown keeps the anchor."""
    today = days.today(change.at)
    earlier = Evidence.objects.filter(claim=claim, recorded_at__lt=change.at, valid_from__lte=today)
    earlier = earlier.filter(valid_to__gt=today).exclude(closed_at__lt=change.at)
    shown = set(earlier.values_list("wording__fingerprint", flat=True))
    staying: list[Evidence] = []
    for fingerprint in sorted(sentences, key=lambda each: each not in shown):
        if _clash(sentences[fingerprint], staying):
            _move(sentences[fingerprint], wordings.new_claims(1)[0], change)
        else:
            staying += sentences[fingerprint]


def _move(rows: Sequence[Evidence], claim: int, change: Change) -> None:
    former = rows[0].claim_id
    copies = wordings.moved({row.wording_id for row in rows}, claim)
    leaving = evidence.load(Evidence.objects.filter(pk__any=[row.pk for row in rows]))
    evidence.close(leaving, change)
    evidence.add([row._replace(claim=claim, wording=copies[row.wording]) for row in leaving.values()], change)
    decisions.share(former, claim)
    lineage = Relation.objects.filter(kind=Relation.Kind.REVISES)
    lineage.filter(claim=former, recorded_at=change.at).exclude(other=claim).update(claim=claim)
    # A source that goes back to its earlier words leaves the claim, which then names its successor.
    left = Evidence.objects.filter(claim=former, closed_at=change.at, source__any={row.source_id for row in rows})
    if left.exclude(wording__fingerprint=rows[0].wording.fingerprint).exists():
        since = {"valid_from": max(row.valid_from for row in rows), "valid_to": date.max}
        Relation.objects.create(
            kind=Relation.Kind.REVISES, claim_id=claim, other_id=former, recorded_at=change.at, **since
        )
