from collections.abc import Mapping
from datetime import UTC, date, datetime, time, tzinfo
from typing import Any

import regex
from django.utils import timezone
from django.utils.dateparse import parse_date
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from tenants import days
from tenants.api.serializers import DayField
from tenants.sql import MAX_ID
from wiki.answers.computed.query import SCHEMA
from wiki.clocks import Moment
from wiki.history.lineage import arrived_since, changes_since
from wiki.models import Answer, Feedback
from wiki.search.question import MAX_QUESTION_LENGTH
from wiki.search.searching import DEFAULT_LIMIT, MAX_LIMIT


class TimestampField(serializers.DateTimeField):
    """A bare date is the start of that day in the tenant's zone, or with `ends_day` its end."""

    def __init__(self, *, ends_day: bool = False, **options: Any) -> None:
        self.ends_day = ends_day
        super().__init__(**options)

    def default_timezone(self) -> tzinfo:
        """Of a time that names no zone. Programs mean UTC, and people mean the zone that the screens show."""
        return timezone.get_current_timezone() if self.context.get("is_on_a_screen") else UTC

    def to_internal_value(self, value: Any) -> datetime:
        # In a query string, an unescaped "+01:00" arrives as " 01:00".
        value = regex.sub(r"(?<=T[\d:.]+) (?=\d\d:?\d\d$)", "+", value) if isinstance(value, str) else value
        day = _bare_date(value)
        moment = datetime.combine(day, time.min) if day else super().to_internal_value(value)
        if not 1 < moment.year < 9999:  # or another time zone would put it off the calendar
            self.fail("overflow")
        if day:
            return days.end_of(day) if self.ends_day else days.start_of(day)
        return moment.astimezone(UTC)


def _bare_date(value: Any) -> date | None:
    try:
        return parse_date(value.strip()) if isinstance(value, str) else None
    except ValueError:
        return None


class ClocksSerializer(serializers.Serializer):
    as_of = TimestampField(
        required=False,
        allow_null=True,
        ends_day=True,
        error_messages={"invalid": "Enter a date, or a date and time, such as 2025-03-31T14:30."},
        help_text="What the wiki said at this time. A bare date is the end of that day in the tenant's time zone.",
    )
    valid_on = DayField(
        required=False,
        allow_null=True,
        help_text="What applied on this day. By default that of `as_of`, or today.",
    )


def moment_of(fields: Mapping[str, Any]) -> Moment:
    return Moment.at(fields.get("as_of"), fields.get("valid_on"))


class ClaimFilterSerializer(ClocksSerializer):
    source = serializers.IntegerField(required=False, min_value=1, max_value=MAX_ID)  # type: ignore[assignment]


class SearchSerializer(ClocksSerializer):
    q = serializers.CharField(max_length=MAX_QUESTION_LENGTH)
    limit = serializers.IntegerField(default=DEFAULT_LIMIT, min_value=1, max_value=MAX_LIMIT)


class QuestionSerializer(ClocksSerializer):
    question = serializers.CharField(max_length=MAX_QUESTION_LENGTH)
    follows = serializers.IntegerField(
        required=False,
        allow_null=True,
        min_value=1,
        max_value=MAX_ID,
        help_text="The id of an earlier answer to this key, if the question goes on from that.",
    )
    budget = serializers.IntegerField(required=False, min_value=0, help_text="The most words of evidence to return.")
    limit = serializers.IntegerField(default=DEFAULT_LIMIT, min_value=1, max_value=MAX_LIMIT)


class CitationSerializer(serializers.Serializer):
    source = serializers.CharField()  # type: ignore[assignment]
    revision = serializers.IntegerField()
    start = serializers.IntegerField(help_text="In bytes of the revision's text.")
    end = serializers.IntegerField()
    quote = serializers.CharField()
    section = serializers.ListField(child=serializers.CharField())
    clause = serializers.CharField(help_text="The number of the clause that it is in, such as 7.2(b), or empty.")
    link = serializers.CharField(help_text="Where the source's original lives now, or empty.")
    effective_on = serializers.DateField(allow_null=True)


class ClaimSerializer(serializers.Serializer):
    anchor = serializers.CharField(allow_null=True, help_text="Null for a raw passage, as is `page`.")
    page = serializers.CharField(allow_null=True)
    text = serializers.CharField()
    context = serializers.ListField(  # type: ignore[assignment]
        child=serializers.CharField(),
        default=list,
        help_text="The headings and lead-ins that govern it, outermost first.",
    )
    flags = serializers.ListField(child=serializers.ChoiceField(["stale", "disputed", "draft", "unreviewed"]))
    supersedes = serializers.ListField(child=serializers.CharField())
    citations = CitationSerializer(many=True)


class PageSerializer(serializers.Serializer):
    slug = serializers.CharField()
    title = serializers.CharField(source="shown_title")


class WholePageSerializer(serializers.Serializer):
    slug = serializers.CharField()
    title = serializers.CharField()
    markdown = serializers.CharField()
    links = serializers.ListField(child=serializers.CharField(), help_text="Slugs, the heaviest link first.")
    link_weights = serializers.DictField(child=serializers.FloatField())
    backlinks = serializers.ListField(child=serializers.CharField())
    is_capped = serializers.BooleanField(help_text="More claims mention it than it shows: see `mentions/`.")


class IndexSerializer(serializers.Serializer):
    markdown = serializers.CharField()


class PageFilterSerializer(ClocksSerializer):
    title = serializers.CharField(required=False, max_length=200, help_text="Text that the title holds, in any case.")


class StepSerializer(serializers.Serializer):
    page = serializers.CharField()
    anchor = serializers.CharField(help_text="The claim there whose link was followed.")
    led_to = serializers.CharField()


@extend_schema_field(SCHEMA)
class QueryField(serializers.JSONField):
    """`Query` checks its own fields."""


class QueryRequestSerializer(ClocksSerializer):
    query = QueryField()


class InputSerializer(serializers.Serializer):
    anchor = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    value = serializers.JSONField(allow_null=True)


class ComputationSerializer(serializers.Serializer):
    value = serializers.JSONField(allow_null=True, help_text="A number, an ISO date, a name or a list.")
    text = serializers.CharField()
    query = serializers.JSONField(help_text="`POST query/` runs it again, unless its operation is `changes`.")
    inputs = serializers.IntegerField(help_text="How many claims went into it.")
    rows = InputSerializer(many=True, help_text="The first 200 inputs, the deciding ones first.")
    valid_on = serializers.DateField(help_text="The day on which the inputs are in force.")
    unreviewed = serializers.BooleanField(help_text="Changes that await review could alter the result.")
    outcomes = serializers.ListField(
        child=serializers.JSONField(), help_text="Each possible value, when an input is disputed."
    )


class ReplySerializer(serializers.Serializer):
    id = serializers.IntegerField(source="answer.pk")
    question = serializers.CharField(source="answer.question", help_text="A follow-up, as it was completed.")
    answer = serializers.CharField(source="answer.text", help_text="[1] cites the first of `evidence`.")
    mode = serializers.ChoiceField(Answer.Mode.choices, source="answer.mode")
    value = serializers.JSONField(source="answer.value", allow_null=True)
    written_by = serializers.CharField(source="answer.written_by", help_text="A model. Empty for a built-in answer.")
    note = serializers.CharField(source="answer.note", help_text="What kept a model's answer, or some of it, out.")
    evidence = ClaimSerializer(many=True)
    trail = StepSerializer(many=True)
    computation = ComputationSerializer(allow_null=True)


class FeedbackSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    verdict = serializers.ChoiceField(Feedback.Verdict.choices)
    comment = serializers.CharField(required=False, allow_blank=True, max_length=2000)
    given_at = serializers.DateTimeField(read_only=True)
    answer_id = serializers.IntegerField(read_only=True)
    question = serializers.CharField(source="answer.question", read_only=True)
    answer = serializers.CharField(source="answer.text", read_only=True)
    asked_by = serializers.CharField(source="answer.asked_by", read_only=True)


class SearchResultsSerializer(serializers.Serializer):
    results = ClaimSerializer(many=True)
    next = serializers.URLField(allow_null=True, help_text="Always null: raise `limit` for more.")


class LineageSerializer(serializers.Serializer):
    claim = ClaimSerializer(help_text="If it is out of force, as it last stood.")
    in_force = serializers.BooleanField()
    successors = serializers.ListField(child=serializers.CharField(), help_text="Anchors of what took its place.")
    disputes = serializers.ListField(child=serializers.CharField())


class DiffFilterSerializer(serializers.Serializer):
    since = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_ID,
        help_text="Another event's id. By default the page's previous.",
    )


class DiffSerializer(serializers.Serializer):
    added = serializers.ListField(child=serializers.CharField(), help_text="Anchors.")
    removed = serializers.ListField(child=serializers.CharField())
    unified = serializers.CharField()


class OvertakenAnswerSerializer(serializers.ModelSerializer):
    answer = serializers.CharField(source="text")
    changed = serializers.SerializerMethodField()
    arrived = serializers.SerializerMethodField(help_text="The first claims that have come since, and alter it.")

    class Meta:
        model = Answer
        fields = ["id", "question", "answer", "asked_by", "created_at", "changed", "arrived"]

    @extend_schema_field(LineageSerializer(many=True))
    def get_changed(self, answer: Answer) -> object:
        return LineageSerializer(changes_since([answer])[answer.pk], many=True).data

    @extend_schema_field(ClaimSerializer(many=True))
    def get_arrived(self, answer: Answer) -> object:
        return ClaimSerializer(arrived_since([answer])[answer.pk], many=True).data
