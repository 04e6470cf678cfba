"""Compare what a source says now with what it said before, from the wiki's own record."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta

from django.db.models import Exists, OuterRef, Q

from sources.language.rewording import is_rewording
from sources.language.stakes import stakes
from sources.models import Revision
from wiki.clocks import Moment, in_force
from wiki.history.briefings import SAYS_OTHERWISE, Alteration, Disagreement
from wiki.models import Evidence, Relation, Wording
from wiki.pages import claims

Rows = dict[int, Evidence]  # By claim, in the order of the text.


def stated(source: int, moment: Moment) -> Rows:
    return _rows(Q(moment.holds, source=source))


def stated_before(revision: Revision, moment: Moment, since: date | None = None) -> Rows:
    """What its source said on the eve of `since`, or else just before this revision. Empty if it said nothing else."""
    own = Evidence.objects.filter(source=revision.source_id)
    others = own.exclude(revision__in=revision.readings())
    # What an edition has not yet replaced, or was not allowed to, lasts into its days.
    ended = others.filter(moment.recorded, valid_to__lte=moment.valid_on)
    last = ended.filter(valid_to__gte=since).order_by("valid_to") if since else ended.order_by("-valid_to")
    if (end := last.values_list("valid_to", flat=True).first()) is not None:
        return stated(revision.source_id, replace(moment, valid_on=end - timedelta(days=1)))
    # An edition that is issued again under the same date takes all the days of its first issue.
    reissued = others.filter(revision__lt=revision.pk, closed_at__isnull=False, valid_to__gt=moment.valid_on)
    applying = own.filter(moment.recorded, revision=OuterRef("revision"), start=OuterRef("start"))
    reissued = reissued.filter(~Exists(applying), valid_from__lte=moment.valid_on)
    reissued = reissued.filter(closed_at__lte=moment.as_of) if moment.as_of else reissued
    ordered = reissued.filter(closed_at__date__gte=since).order_by("id") if since else reissued.order_by("-id")
    found = ordered.values_list("revision", flat=True).first()
    return _rows(Q(revision=found)) if found else {}


def alterations(before: Rows, after: Rows, moment: Moment) -> Iterator[Alteration]:
    gone, come = before.keys() - after.keys(), after.keys() - before.keys()
    neighbours = _neighbours(after, moment) if gone and come else {}
    for claim, row in after.items():
        former = claim if claim in before else next((pk for pk in _line(claim, neighbours) if pk in gone), None)
        new = row.wording
        if former is None:
            yield Alteration("", new.text, _section(new), claim=claim)
            continue
        gone.discard(former)
        old = before[former].wording
        # An earlier Trail let a claim keep its anchor through edits that are changes today.
        if former != claim or (old.quote != new.quote and old.text != new.text):
            at_stake = _stakes(old, new) if former != claim or not _is_reworded(old, new) else ()
            yield Alteration(old.text, new.text, _section(new), at_stake, claim, former)
    for claim, row in before.items():
        if claim in gone:
            yield Alteration(row.wording.text, "", _section(row.wording), former=claim)


def disagreements(ours: Rows, moment: Moment) -> list[Disagreement]:
    """The claims of other sources that dispute one of these."""
    pairs = [(claim, other) for claim, other in claims.disputes(ours, moment) if other not in ours]
    rivals = claims.with_citations(in_force(moment).filter(claim__any={other for _, other in pairs})).order_by("-id")
    theirs = {row.claim_id: row for row in rivals} if pairs else {}
    return [disagreement(theirs[other], ours[claim].wording.text) for claim, other in pairs]


def disagreement(theirs: Evidence, ours: str, says: str = SAYS_OTHERWISE) -> Disagreement:
    said = theirs.source.name, theirs.wording.text, ours
    return Disagreement(*said, theirs.claim_id, theirs.claim.anchor, says)


def _rows(chosen: Q) -> Rows:
    return {row.claim_id: row for row in claims.with_citations(Evidence.objects.filter(chosen)).order_by("start", "id")}


def _neighbours(rows: Rows, moment: Moment) -> dict[int, list[int]]:
    of_source = Evidence.objects.filter(source=next(iter(rows.values())).source_id).values("claim")
    revising = Relation.objects.filter(moment.recorded, kind=Relation.Kind.REVISES, claim__in=of_source)
    found = defaultdict(list)
    for claim, other in revising.order_by("id").values_list("claim", "other"):
        found[claim].append(other)
        found[other].append(claim)  # An edition that is added late revises the later one that stood for its days.
    return found


def _line(claim: int, neighbours: dict[int, list[int]]) -> list[int]:
    """The other versions of a claim, the nearest first."""
    line = [claim]
    for each in line:
        line += [other for other in neighbours.get(each, ()) if other not in line]
    return line[1:]


def _is_reworded(old: Wording, new: Wording) -> bool:
    if old.named_cells and new.named_cells:  # A row keeps its anchor when its table gains or moves a column.
        shared = old.named_cells.keys() & new.named_cells.keys()
        return all(is_rewording(old.named_cells[column], new.named_cells[column]) for column in shared)
    return is_rewording(old.quote, new.quote)


def _stakes(old: Wording, new: Wording) -> Sequence[str]:
    if old.named_cells and new.named_cells and not _is_reworded(old, new):
        return ["value"]
    if not is_rewording(old.text, new.text):
        return stakes(old.text, new.text)
    if old.layout["links"] != new.layout["links"]:
        return ["link"]
    return ["context"] if old.context != new.context else []


def _section(wording: Wording) -> str:
    return "".join(wording.section[-1:])
