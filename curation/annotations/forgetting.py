from django.db.models import Q

from curation.annotations.models import AnnotatedRevision, JudgedPair, JudgedStatement, Reading
from curation.models import Summary
from sources.models import Source
from tenants.llm import actions
from wiki.models import Answer, Evidence, Repeat


def forget_source(source: Source) -> None:
    """Remove all that a model was shown of a source, or made from it. Part of applying its erasure."""
    actions.forget_source(source.name)
    Reading.objects.filter(source=source).delete()
    AnnotatedRevision.objects.filter(revision__source=source).delete()
    JudgedStatement.objects.filter(revision__source=source).delete()
    JudgedPair.objects.filter(Q(source=source) | Q(other_source=source)).delete()
    Summary.objects.filter(revision__source=source).delete()
    evidence = Evidence.objects.filter(source=source)
    claims = list(evidence.values_list("claim", flat=True).distinct())
    Answer.objects.filter(claims__overlap=claims).update(query=None)
    digests = list(evidence.values_list("wording__digest", flat=True).distinct())
    Repeat.objects.filter(Q(wording__in=digests) | Q(other__in=digests)).delete()
