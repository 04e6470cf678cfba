"""What readers say of the answers that they were given."""

from django.db.models import QuerySet
from django.utils import timezone

from wiki.models import Answer, Feedback


def give(answer: Answer, *, verdict: str, comment: str = "") -> Feedback:
    """A later word takes the place of the earlier, and goes before the editors again."""
    said = {"verdict": verdict, "comment": comment, "given_at": timezone.now(), "is_settled": False}
    return Feedback.objects.update_or_create(answer=answer, defaults=said)[0]


def settle(feedback: Feedback) -> None:
    feedback.is_settled = True
    feedback.save(update_fields=["is_settled"])


def unsettled() -> QuerySet[Feedback]:
    return Feedback.objects.filter(is_settled=False).select_related("answer")
