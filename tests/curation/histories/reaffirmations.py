"""What is published unreviewed, as unchanged, must have the very letters, digits and symbols that it had."""

import re

from curation.models import Candidate, Kind
from curation.planning.extracts import extract_of
from wiki.models import Evidence


def check_reaffirmations(team):
    with team.scope():
        for candidate in Candidate.objects.filter(kind=Kind.REAFFIRM).select_related("changeset__revision"):
            revision = candidate.changeset.revision
            earlier = Evidence.objects.filter(source=revision and revision.source_id).exclude(revision=revision)
            for operation in (each for each in candidate.operations if each.action == "reaffirm"):
                quotes = earlier.filter(claim=operation.claim).values_list("wording__quote", flat=True)
                assert _characters(extract_of(revision).statements[operation.statement].quote) in map(
                    _characters, quotes
                )


def _characters(quote):
    return re.sub(r"^\d+\. |\s", "", quote).replace("’", "'")
