"""Search, which stores nothing, and asking, which keeps a record of who was told what."""

import json
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from tenants.api.base import checked
from tenants.models import Role
from tenants.views import MemberRequest, form_view, screen_view
from wiki.answers import asking
from wiki.answers.named_days import remark_on_day
from wiki.answers.written.queries import computation_behind
from wiki.answers.written.writing import model_for
from wiki.api.serializers import QuestionSerializer
from wiki.clocks import Moment
from wiki.history import lineage
from wiki.models import Answer
from wiki.pages import claims
from wiki.pages.context import with_context_once
from wiki.search import lookup, searching
from wiki.search.hits import Hit
from wiki.search.question import MAX_QUESTION_LENGTH
from wiki.views.citing import cited
from wiki.views.parameters import Clocks, paginate, typed
from wiki.views.streaming import bounded

SUGGESTED = 5
PAGES_FOUND = 12
CLAIMS_FOUND = 30
CLAIMS_SHOWN = 15
OWN_QUESTIONS = 8
EVIDENCE_SHOWN = 6


@screen_view(Role.READER)
def search(request: MemberRequest) -> HttpResponse:
    clocks, text = Clocks.of(request), typed(request, "q")
    found = paginate(request, _hits(text, clocks), CLAIMS_SHOWN)
    shown = cited(searching.claims_of(list(found), clocks.moment))
    pages = lookup.pages_matching(text, clocks.moment, PAGES_FOUND) if text else []
    context = {"clocks": clocks, "q": text, "pages": pages, "found": found, "claims": shown}
    return render(request, "wiki/search.html", context)


@screen_view(Role.READER)
def suggest(request: MemberRequest) -> HttpResponse:
    """What drops from the search box as one types."""
    clocks, text = Clocks.of(request), typed(request, "q")
    pages = lookup.pages_matching(text, clocks.moment, SUGGESTED) if text else []
    found = lookup.claims_with_words(lookup.completed(text), clocks.moment, SUGGESTED)
    context = {"clocks": clocks, "q": text, "pages": pages, "claims": found}
    return render(request, "wiki/suggestions.html", context)


@screen_view(Role.READER)
def titles(request: MemberRequest) -> HttpResponse:
    """The options of a field that names a page."""
    field = next((name for name in request.GET if name.endswith("page")), "")
    pages = lookup.pages_matching(typed(request, field), Moment.at(), PAGES_FOUND)
    return render(request, "wiki/titles.html", {"pages": pages})


@screen_view(Role.READER)
def ask(request: MemberRequest) -> HttpResponse:
    own = Answer.objects.filter(asked_by=request.actor.name).order_by("-id")[:OWN_QUESTIONS]
    return _ask_screen(request, Clocks.of(request), typed(request, "question"), {"own": own})


@form_view(Role.READER)
def put_question(request: MemberRequest) -> HttpResponse:
    clocks = Clocks.of(request)
    question = checked(QuestionSerializer, request.POST)["question"]
    reply = asking.ask(
        request.tenant.pk,
        question,
        actor=request.actor,
        as_of=clocks.as_of,
        valid_on=clocks.valid_on,
        limit=EVIDENCE_SHOWN,
        with_model=False,  # the screen shows the built-in answer at once, and then streams the model's
    )
    shown = cited([*reply.cited, *reply.others])
    context = {
        "answer": reply.answer,
        "remark": remark_on_day(reply.answer),
        "reply": reply,
        "writer": model_for(reply.answer),
        "computation": reply.computation,
        "used": shown[: len(reply.cited)],
        "others": shown[len(reply.cited) :],
    }
    response = _ask_screen(request, clocks, question, context)
    # Reloading then reads the answer's record, and does not ask again.
    response["HX-Push-Url"] = reverse("answer", args=[request.tenant.slug, reply.answer.pk])
    return response


@form_view(Role.READER)
def write_answer(request: MemberRequest, pk: int) -> StreamingHttpResponse:
    """One line of JSON for each sentence that has passed the checks. They are made after the transaction has ended."""
    found = get_object_or_404(Answer, pk=pk)
    if found.asked_by != request.actor.name:
        raise PermissionDenied("This is somebody else's question.")
    writer = model_for(found)

    def lines() -> Generator[str, None, None]:
        if writer:
            with closing(asking.continue_asking(found, writer)) as sentences:
                yield from (json.dumps(sentence._asdict()) + "\n" for sentence in sentences)

    body = bounded(request, lines(), otherwise="")  # The built-in answer then stands.
    return StreamingHttpResponse(body, content_type="application/x-ndjson", headers={"X-Accel-Buffering": "no"})


@screen_view(Role.READER)
def answer(request: MemberRequest, pk: int) -> HttpResponse:
    """An answer as it was given, and what has changed since."""
    found = get_object_or_404(Answer, pk=pk)
    if found.asked_by != request.actor.name and not request.is_editor:
        raise PermissionDenied("Only editors may read other people's questions.")
    then = Moment(min(found.as_of or found.created_at, found.created_at), found.valid_on)
    was_for_its_day = found.valid_on == (Moment.at(found.as_of).valid_on if found.as_of else found.asked_on)
    clocks = Clocks(found.as_of, None if was_for_its_day else found.valid_on)
    context = {
        "answer": found,
        "remark": remark_on_day(found, as_of=then.as_of),
        "is_record": True,
        "computation": computation_behind(found, then) if found.mode == Answer.Mode.COMPUTED else None,
        "used": cited(claims.show(found.claims[:CLAIMS_SHOWN], then)),
        "changes": [] if clocks.query else lineage.changes_since([found])[found.pk],
        "arrived": [] if clocks.query else lineage.arrived_since([found])[found.pk],
    }
    return _ask_screen(request, clocks, found.question, context)


def _ask_screen(request: MemberRequest, clocks: Clocks, question: str, context: dict[str, Any]) -> HttpResponse:
    kept = {"question": question} if question else {}
    clocks = replace(clocks, path=reverse("ask", args=[request.tenant.slug]), kept=kept)
    common = {"clocks": clocks, "question": question, "max_length": MAX_QUESTION_LENGTH}
    used = [each.claim for each in context.get("used", ())]
    common["lines"] = [(line, used[line.row]) for line in with_context_once([claim.best for claim in used])]
    return render(request, "wiki/ask.html", common | context)


def _hits(text: str, clocks: Clocks) -> list[Hit]:
    words = lookup.completed(text)[:MAX_QUESTION_LENGTH]
    return searching.search_hits(words, clocks.moment, limit=CLAIMS_FOUND) if words else []
