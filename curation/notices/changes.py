"""What has changed for the current viewer, from published claims alone, ranked as a briefing ranks it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.db.models import Max, Min

from sources.language.stakes import stakes
from sources.models import Revision
from tenants import days
from wiki.clocks import Moment, claims_in_force, in_force
from wiki.history import editions, lineage
from wiki.history.briefings import Alteration, Briefing
from wiki.history.lineage import Lineage
from wiki.models import Answer, Evidence, Page, Wording
from wiki.pages import claims, showing
from wiki.pages.addresses import current

MOST_TOLD = 20
NO_LONGER, NOT_YET, APPLIES = "This no longer applies.", "This does not apply yet.", "This applies today."


class Words(NamedTuple):
    """A new claim has no `old` text, and a withdrawn one no `new`."""

    label: str
    old: str
    new: str
    caveat: str = ""  # If the change does not give the rule as it stands today.

    @property
    def name_of_new(self) -> str:
        return "After" if self.caveat else "Now"

    @property
    def lines(self) -> list[str]:
        caveats = [self.caveat] if self.caveat else []
        if self.old and self.new:
            return [f"Before: {self.old}", f"{self.name_of_new}: {self.new}", *caveats]
        return [f"{self.label}: {self.old or self.new}", *caveats]


class Today:
    """How some claims stand for the viewer. A change may be read long after it was noted, or before its day."""

    def __init__(self, claim_ids: Collection[int]) -> None:
        self.in_force = claims_in_force(claim_ids, Moment.at())
        later = Evidence.objects.filter(claim__any=claim_ids, closed_at=None, valid_from__gt=days.today())
        self.coming = set(later.values_list("claim", flat=True)) if claim_ids else set()

    def worded(self, label: str, old: Wording | None, new: Wording | None) -> Words:
        if not new:
            caveat = APPLIES if old and old.claim_id in self.in_force else ""
        elif new.claim_id in self.in_force:
            caveat = ""
        else:
            caveat = NOT_YET if new.claim_id in self.coming else NO_LONGER
        return Words(label, old.text if old else "", new.text if new else "", caveat)


class Change(NamedTuple):
    label: str
    old: Evidence | None
    new: Evidence | None

    @property
    def rows(self) -> list[Evidence]:
        return [row for row in (self.old, self.new) if row]

    @property
    def home(self) -> int:
        return self.rows[-1].page_id

    def to_json(self) -> dict[str, Any]:
        return {"label": self.label, "old": self.old and self.old.wording_id, "new": self.new and self.new.wording_id}


@dataclass(frozen=True)
class Changes:
    gravest: Sequence[Change] = ()
    untold: int = 0
    behind: Sequence[Evidence] = field(default=(), repr=False)  # of the untold ones too

    def __bool__(self) -> bool:
        return bool(self.gravest)

    @classmethod
    def only(cls, told: Sequence[Change]) -> "Changes":
        return cls(told[:MOST_TOLD], len(told[MOST_TOLD:]), [row for change in told for row in change.rows])

    @property
    def columns(self) -> dict[str, Any]:
        """Of the item that tells of them."""
        sources = sorted({row.source_id for row in self.behind})
        return {"changes": [change.to_json() for change in self.gravest], "untold": self.untold, "sources": sources}


def in_words(told: Collection[Change]) -> list[Words]:
    today = Today({row.claim_id for change in told for row in change.rows})
    return [today.worded(label, old.wording if old else None, new.wording if new else None) for label, old, new in told]


def of_answers(answers: Sequence[Answer]) -> dict[int, Changes]:
    """By id, what has overtaken each answer."""
    gone, arrived = lineage.changes_since(answers), lineage.arrived_since(answers)
    return {each.pk: _of_lineages(gone[each.pk], [claim.best for claim in arrived[each.pk]]) for each in answers}


def of_source(source: int, before: Moment, after: Moment) -> Changes:
    def stated(moment: Moment) -> set[int]:
        return set(in_force(moment).filter(source=source).values_list("claim", flat=True))

    then, now = stated(before), stated(after)
    come = claims.with_citations(in_force(after).filter(source=source, claim__any=now - then)).order_by("start", "id")
    return _of_lineages(_lineages(then - now, after), come)


def of_page(page: Page, before: Moment, after: Moment) -> Changes:
    """A claim that only moves between pages, or is crowded off one, has not changed."""
    pages = list({page, current(page)})

    def shown(moment: Moment) -> dict[int, Evidence]:
        entries = (entry for each in showing.show_all(pages, moment).values() for entry in each.entries)
        return {entry.evidence.claim_id: entry.evidence for entry in entries}

    then, now = shown(before), shown(after)
    gone, come = then.keys() - now.keys(), now.keys() - then.keys()
    gone, come = gone - claims_in_force(gone, after), come - claims_in_force(come, before)
    return _of_lineages(_lineages(gone, after), [row for claim, row in now.items() if claim in come])


def of_revision(revision: Revision) -> Changes:
    """Against its source's edition before. It is empty if there was none."""
    moment = moment_of(revision)
    before, after = editions.stated_before(revision, moment), editions.stated(revision.source_id, moment)
    return _ranked(editions.alterations(before, after, moment), before, after) if before else Changes()


def moment_of(revision: Revision) -> Moment:
    """Today if the revision applies today, and otherwise the nearest day on which it does."""
    span = Evidence.objects.filter(revision=revision, closed_at=None).aggregate(Min("valid_from"), Max("valid_to"))
    first, last = span["valid_from__min"] or date.min, (span["valid_to__max"] or date.max) - timedelta(days=1)
    return Moment(None, min(max(days.today(), first), last))


def _lineages(gone: set[int], moment: Moment) -> list[Lineage]:
    return [found for _, found in sorted(lineage.lineages_out_of_force(gone, moment).items())]


def _of_lineages(gone: Iterable[Lineage], come: Iterable[Evidence]) -> Changes:
    before: dict[int, Evidence] = {}
    after = {row.claim_id: row for row in come}
    alterations = []
    for each in gone:
        old = each.claim.best
        before[old.claim_id] = old
        # A claim that one source has dropped is its own successor while another source states it.
        if not (successors := [claim.best for claim in each.replacements if claim.best.claim_id != old.claim_id]):
            alterations.append(Alteration(old.wording.text, "", "", former=old.claim_id))
        for new in successors:
            after.setdefault(new.claim_id, new)
            texts = old.wording.text, new.wording.text
            alterations.append(Alteration(*texts, "", stakes(*texts), new.claim_id, old.claim_id))
    paired = {each.claim for each in alterations}
    alterations += [Alteration("", row.wording.text, "", claim=pk) for pk, row in after.items() if pk not in paired]
    return _ranked(alterations, before, after)


def _ranked(
    alterations: Iterable[Alteration], before: Mapping[int, Evidence], after: Mapping[int, Evidence]
) -> Changes:
    alterations = list(alterations)
    ranked = Briefing.of("", alterations, most=len(alterations)).alterations
    return Changes.only(
        [Change(each.label, before.get(each.former or 0), after.get(each.claim or 0)) for each in ranked]
    )
