"""Asking, which keeps a record of who was told what."""

import json
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from tenants.api.base import checked
from tenants.models import Role
from tenants.views import MemberRequest, form_view, screen_view
from wiki.answers import asking, feedback, following
from wiki.answers.named_days import remark_on_day
from wiki.answers.replies import remark_on_dispute
from wiki.answers.written.queries import computation_behind
from wiki.answers.written.writing import PARTIAL, model_for
from wiki.api.serializers import FeedbackSerializer, QuestionSerializer
from wiki.clocks import Moment
from wiki.history import lineage
from wiki.models import Answer, Claim
from wiki.pages import claims
from wiki.pages.context import with_context_once
from wiki.search.question import MAX_QUESTION_LENGTH
from wiki.views.citing import cited
from wiki.views.computing import inputs_of, pieces_of
from wiki.views.parameters import Clocks, typed
from wiki.views.streaming import bounded

CLAIMS_SHOWN = 15
OWN_QUESTIONS = 8
EVIDENCE_SHOWN = 6
MOST_MARKS = 99


@screen_view(Role.READER)
def ask(request: MemberRequest) -> HttpResponse:
    own = Answer.objects.filter(asked_by=request.actor.name).order_by("-id")[:OWN_QUESTIONS]
    return _ask_screen(request, Clocks.of(request), typed(request, "question"), {"own": own})


@form_view(Role.READER)
def put_question(request: MemberRequest) -> HttpResponse:
    clocks = Clocks.of(request)
    fields = checked(QuestionSerializer, request.POST)
    reply = asking.ask(
        request.tenant.pk,
        fields["question"],
        actor=request.actor,
        follows=fields.get("follows"),
        as_of=clocks.as_of,
        valid_on=clocks.valid_on,
        limit=EVIDENCE_SHOWN,
        with_model=False,  # the screen shows the built-in answer at once, and then waits for the model's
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
    response = _ask_screen(request, clocks, reply.answer.question, context)
    # Reloading then reads the answer's record, and does not ask again.
    response["HX-Push-Url"] = reverse("answer", args=[request.tenant.slug, reply.answer.pk])
    return response


@form_view(Role.READER)
def write_answer(request: MemberRequest, pk: int) -> StreamingHttpResponse:
    """One line of JSON for each stage of the model's work. They are made after the transaction has ended."""
    found = get_object_or_404(Answer, pk=pk)
    if found.asked_by != request.actor.name:
        raise PermissionDenied("This is somebody else's question.")
    writer = model_for(found)

    def lines() -> Generator[str, None, None]:
        if writer:
            with closing(asking.continue_asking(found, writer)) as stages:
                yield from (json.dumps({"stage": stage}) + "\n" for stage in stages)

    body = bounded(request, lines(), otherwise="")  # The built-in answer then stands.
    return StreamingHttpResponse(body, content_type="application/x-ndjson", headers={"X-Accel-Buffering": "no"})


@screen_view(Role.READER)
def answer(request: MemberRequest, pk: int) -> HttpResponse:
    """An answer as it was given, and what has changed since."""
    found = get_object_or_404(Answer, pk=pk)
    is_own = found.asked_by == request.actor.name or found.asker_id == request.actor.user_id
    if not is_own and not request.is_editor:
        raise PermissionDenied("Only editors may read other people's questions.")
    then = _moment_of(found)
    was_for_its_day = found.valid_on == (Moment.at(found.as_of).valid_on if found.as_of else found.asked_on)
    clocks = Clocks(found.as_of, None if was_for_its_day else found.valid_on)
    context = {
        "answer": found,
        "remark": remark_on_day(found, as_of=then.as_of),
        "is_record": True,
        "computation": computation_behind(found, then) if found.mode == Answer.Mode.COMPUTED else None,
        "used": cited(claims.show(found.claims if found.lines else found.claims[:CLAIMS_SHOWN], then)),
        "others": cited(claims.show([claim for claim in found.closest if claim not in found.claims], then)),
        "feedback": getattr(found, "feedback", None),
        "changes": [] if clocks.query else lineage.changes_since([found])[found.pk],
        "arrived": [] if clocks.query else lineage.arrived_since([found])[found.pk],
    }
    return _ask_screen(request, clocks, found.question, context)


@form_view(Role.READER)
def give_feedback(request: MemberRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Answer, pk=pk, asked_by=request.actor.name)
    given = feedback.give(found, **checked(FeedbackSerializer, request.POST))
    if not request.htmx:
        return redirect("answer", request.tenant.slug, pk)
    return render(request, "wiki/feedback.html", {"answer": found, "feedback": given})


def _moment_of(given: Answer) -> Moment:
    """The wiki as it stood for an answer."""
    return Moment(min(given.as_of or given.created_at, given.created_at), given.valid_on)


def _ask_screen(request: MemberRequest, clocks: Clocks, question: str, context: dict[str, Any]) -> HttpResponse:
    kept = {"question": question} if question else {}
    clocks = replace(clocks, path=reverse("ask", args=[request.tenant.slug]), kept=kept)
    common: dict[str, Any] = {"clocks": clocks, "question": question, "max_length": MAX_QUESTION_LENGTH}
    used = [each.claim for each in context.get("used", ())]
    common["lines"] = [(line, used[line.row]) for line in with_context_once([claim.best for claim in used])]
    common["dispute"] = remark_on_dispute(used)
    if given := context.get("answer"):
        common["turns"] = following.turns_before(given)
        common["is_partial"] = PARTIAL in given.note
        common["is_own"] = given.asked_by == request.actor.name
    if given and given.mode == Answer.Mode.COMPUTED:
        anchors = dict(Claim.objects.filter(pk__any=given.claims[:MOST_MARKS]).values_list("pk", "anchor"))
        common["pieces"] = pieces_of(given.text, [anchors[claim] for claim in given.claims[:MOST_MARKS]])
    if given and (computation := context.get("computation")):
        common["inputs"] = inputs_of(computation, request, _moment_of(given))
    return render(request, "wiki/ask.html", common | context)
