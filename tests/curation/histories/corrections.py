"""What must hold of corrections, whatever has happened since they were made."""

from datetime import date

from curation.models import Decision
from tests.curation.histories.documents import DAYS_BETWEEN
from wiki.clocks import Moment, in_force
from wiki.models import Evidence
from wiki.pages.claims import disputes


def check_corrections(team):
    """On any day, a correction stands just when its place does, and never beside it unflagged."""
    with team.scope():
        places = list(Decision.objects.filter(verdict="corrected"))
        for day in [None, *map(date.fromisoformat, DAYS_BETWEEN)] if places else ():
            _check_on(Moment.at(valid_on=day), places)


def _check_on(moment, places):
    shown, stated = in_force(moment), Evidence.objects.filter(moment.holds)
    both_true = [{each.claim_id, each.other_id} for each in Decision.objects.filter(verdict="compatible")]
    for place in places:
        pair = {place.claim_id, place.other_id}
        is_beside = shown.filter(source=place.source_id).exists() and shown.filter(claim=place.other_id).exists()
        if is_beside and stated.filter(claim=place.other_id, stands_for=None) and len(pair) == 2:
            assert pair in both_true or (place.claim_id, place.other_id) in disputes(pair, moment)
    for row in stated.exclude(stands_for=None):
        assert stated.filter(pk=row.stands_for_id, page=row.page_id).exists()
        assert any((place.source_id, place.other_id) == (row.source_id, row.stands_for.claim_id) for place in places)
