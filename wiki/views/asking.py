from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tenants.models import Role
from tenants.views import MemberRequest, member_view
from wiki.ask import answering
from wiki.ask.question import MAX_QUESTION_LENGTH
from wiki.views.citing import cited
from wiki.views.parameters import Clocks


@member_view(Role.READER)
@require_safe
def ask(request: MemberRequest) -> HttpResponse:
    """The question is in the address, so that an answer can be bookmarked, or asked again of another date."""
    clocks, question = Clocks.of(request), request.GET.get("question", "").strip()
    context: dict[str, Any] = {"clocks": clocks, "question": question, "max_length": MAX_QUESTION_LENGTH}
    if question:
        reply = answering.ask(question, clocks.moment, actor=request.actor)
        claims = cited(reply.claims)
        context |= {
            "answer": reply.answer,
            "reply": reply,
            "computation": reply.computation,
            "used": claims[: reply.cited],
            "others": claims[reply.cited :],
        }
    return render(request, "wiki/ask.html", context)
