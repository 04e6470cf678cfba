"""The rejections that concern a page or a source. They wrote no row of the wiki, so their proposals must tell."""

from django.db.models import F, Func, JSONField, Q, QuerySet, Value

from curation.models import UNDOS, Candidate, Status
from curation.operations import Add, Retract
from wiki.models import Evidence, Page


def of_page(page: Page) -> QuerySet[Candidate]:
    """Newest first."""
    rows = Evidence.objects.filter(page=page)
    is_of_the_whole = Q(payload__contains=[{"action": Add.action}]) | Q(payload__contains=[{"action": Retract.action}])
    concerns_it = (
        Q(pk__any=naming(rows))
        | Q(changeset__page=page)
        | Q(payload__contains=[{"page": page.pk}])
        | Q(payload__contains=[{"into": page.pk}])
        | Q(is_of_the_whole, changeset__source__in=rows.values("source"))
    )
    found = Candidate.objects.filter(concerns_it, status=Status.REJECTED)
    return found.select_related("changeset", *UNDOS).defer("payload").order_by("-decided_at", "-id")


def naming(evidence: QuerySet[Evidence]) -> list[int]:
    """The ids of the rejected candidates that would have changed or contested a claim with some of this evidence."""
    rejected = Candidate.objects.filter(status=Status.REJECTED)
    named = list(rejected.values_list("pk", in_payload("$[*].claim"), in_payload("$[*].rivals[*][0]")))
    every = {claim for _, own, rivals in named for claim in own + rivals}
    claims = set(evidence.filter(claim__any=every).values_list("claim", flat=True)) if every else set()
    return [pk for pk, own, rivals in named if not claims.isdisjoint(own + rivals)]


def in_payload(path: str) -> Func:
    """The list of what a candidate's operations have at a JSON path."""
    template = "jsonb_path_query_array(%(expressions)s::jsonpath)"
    return Func(F("payload"), Value(path), template=template, output_field=JSONField())
