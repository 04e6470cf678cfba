"""Say how far a source has been checked for conflicts, so that finding none is not taken for there being none."""

from dataclasses import dataclass

from django.conf import settings
from django.db.models import Count, Q

from curation.annotations.models import AnnotatedRevision, JudgedStatement
from curation.findings import open_findings
from curation.models import Finding
from sources.models import Source
from wiki.clocks import Moment, in_force
from wiki.pages.claims import disputes


@dataclass(frozen=True)
class Checking:
    """Counts of a source's claims in force."""

    claims: int
    compared: int  # by wording. Records, steps, examples and dialogue are not.
    judged: int  # by a language model too
    disputed: int
    suspected: int  # open findings
    is_due: bool  # A model has yet to judge some.


def checking_of(source: Source) -> Checking:
    moment = Moment.at()
    stated = in_force(moment).filter(source=source)
    comparable = Q(wording__stored_frame__comparable=True)
    believed = JudgedStatement.objects.filter(is_believed=True).values("fingerprint")
    counts = stated.aggregate(
        claims=Count("claim", distinct=True),
        compared=Count("claim", distinct=True, filter=comparable),
        judged=Count("claim", distinct=True, filter=Q(wording__fingerprint__in=believed)),
    )
    is_read = Q(wording__layout__has_key="annotation")
    compared = set(stated.filter(comparable | is_read).values_list("claim", flat=True))
    findings = open_findings().filter(Q(claim__any=compared) | Q(other__any=compared), kind=Finding.Kind.CONTRADICTION)
    is_due = (
        settings.MODEL_JUDGING
        and AnnotatedRevision.objects.filter(revision__in=stated.values("revision"), is_judged=False).exists()
    )
    return Checking(**counts, disputed=len(dict(disputes(compared, moment))), suspected=findings.count(), is_due=is_due)
