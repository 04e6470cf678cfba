from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from curation.api.model_serializers import ReportSerializer
from curation.compiler.statements import Statement
from curation.models import BulkDecision, Candidate, Changeset, Connection, Finding, Kind, Resolution, Status
from curation.operations import OPERATIONS
from curation.reports.effects import Retraction
from curation.reports.queries import ShownSource, tally
from sources import models as sources
from sources.limits import MAX_NAME_LENGTH, MAX_TYPED_LENGTH
from tenants.api.serializers import DayField, GroupsField, GroupsInAFormField
from tenants.sql import MAX_ID
from wiki.api.serializers import CitationSerializer
from wiki.models import Claim, Evidence
from wiki.pages.claims import Citation

VERDICTS = ["approve", "reject"]


class NamedUploadSerializer(serializers.Serializer):
    name = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=MAX_NAME_LENGTH,
        help_text="By default the file's. A known name makes a revision.",
    )
    effective_on = DayField(required=False, allow_null=True)


class UploadSerializer(NamedUploadSerializer):
    file = serializers.FileField(allow_empty_file=True)
    compile = serializers.BooleanField(default=True)
    groups = GroupsInAFormField(required=False, help_text="Ids with commas between them, to restrict a new source to.")
    separate = serializers.BooleanField(default=False, help_text="If the name is known, take the next free one.")


class SourceFilterSerializer(serializers.Serializer):
    name = serializers.CharField(required=False, max_length=MAX_NAME_LENGTH, help_text="The whole name.")
    status = serializers.ChoiceField(sources.Status.choices, required=False, help_text="Of the latest upload.")


class ChangesetFilterSerializer(serializers.Serializer):
    source = serializers.IntegerField(required=False, min_value=1, max_value=MAX_ID)  # type: ignore[assignment]
    batch = serializers.IntegerField(required=False, min_value=1, max_value=MAX_ID, help_text="Its import.")


class RevisionSerializer(serializers.ModelSerializer):
    notes = serializers.ListField(child=serializers.CharField())
    holds = serializers.ListField(child=serializers.CharField(), help_text="The notes that hold it for review.")

    class Meta:
        model = sources.Revision
        fields = [
            "id",
            "source",
            "number",
            "status",
            "error",
            "notes",
            "holds",
            "with_hidden",
            "is_draft",
            "stated_version",
            "title",
            "sha256",
            "size",
            "effective_on",
            "effective_origin",
            "uploaded_by",
            "uploaded_at",
        ]


class AddressStateSerializer(serializers.ModelSerializer):
    is_paused = serializers.BooleanField(read_only=True, help_text="Its source is retracted, so it is not fetched.")

    class Meta:
        model = Connection
        fields = ["id", "every_hours", "checked_at", "error", "failing_since", "is_paused"]


class SourceSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="source.pk")
    name = serializers.CharField(source="source.name")
    status = serializers.ChoiceField(sources.Status.choices, source="latest.status", help_text="Of the latest upload.")
    error = serializers.CharField(source="latest.error")
    authority = serializers.IntegerField(source="source.authority")
    amends = serializers.IntegerField(source="source.amends_id", allow_null=True)
    groups = GroupsField(source="source.groups", help_text="Those that may read it. With none, everyone may.")
    owner = serializers.CharField(source="source.owner")
    review_on = serializers.DateField(source="source.review_on", allow_null=True)
    revision = serializers.IntegerField(source="in_force", allow_null=True, help_text="The one in force today.")
    revisions = RevisionSerializer(many=True)
    address = AddressStateSerializer(allow_null=True, help_text="The web address that it follows, if any.")
    pages = serializers.SerializerMethodField()

    def get_pages(self, shown: ShownSource) -> list[str]:
        return [slug for slug, _ in shown.pages]


class PartSerializer(serializers.Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    reason = serializers.CharField()
    text = serializers.CharField()
    location = serializers.CharField()


class CoverageSerializer(serializers.Serializer):
    counts = serializers.DictField(child=serializers.IntegerField())
    skipped = PartSerializer(many=True)
    model = ReportSerializer(allow_null=True, help_text="What a language model made of it, if one read it.")


class OffsetSerializer(serializers.Serializer):
    offset = serializers.IntegerField(min_value=0)


class LocationSerializer(serializers.Serializer):
    location = serializers.CharField(help_text='Such as "page 3" or "line 40".')


class BriefingSerializer(serializers.Serializer):
    markdown = serializers.CharField()


class KindField(serializers.ChoiceField):
    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(Kind.ARTICLE if data == "lead" else data)  # Its name in an earlier release.


class CandidateFilterSerializer(serializers.Serializer):
    status = serializers.ChoiceField(Status.choices, required=False)
    kind = KindField(Kind.choices, required=False)
    changeset = serializers.IntegerField(required=False, min_value=1, max_value=MAX_ID)


class CandidateSerializer(serializers.ModelSerializer):
    class Meta:
        model = Candidate
        fields = [
            "id",
            "changeset",
            "kind",
            "status",
            "confidence",
            "summary",
            "reason",
            "resolution",
            "created_at",
            "decided_by",
            "decided_at",
            "undone_by",
            "partly_undone_by",
        ]


class StatementSerializer(serializers.Serializer):
    text = serializers.CharField()
    claims = serializers.SerializerMethodField(help_text="What would be published, which is `text` alone.")
    quote = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    section = serializers.ListField(child=serializers.CharField())

    def get_claims(self, statement: Statement) -> list[str]:
        return [statement.text]


class PublishedSerializer(CitationSerializer):
    anchor = serializers.CharField()
    text = serializers.CharField()

    def to_representation(self, instance: Evidence) -> dict[str, Any]:
        claim = {"anchor": instance.claim.anchor, "text": instance.wording.text}
        return super().to_representation(Citation.of(instance)._asdict() | claim)


class RivalSerializer(serializers.Serializer):
    claim = PublishedSerializer(source="evidence")
    outcome = serializers.CharField(help_text="How the new claim would fare: wins or disputed.")
    about = serializers.CharField()


class ItemSerializer(serializers.Serializer):
    position = serializers.IntegerField()
    action = serializers.ChoiceField(list(OPERATIONS), source="operation.action")
    changes = serializers.ListField(child=serializers.CharField())
    title = serializers.CharField()
    new = StatementSerializer(allow_null=True)
    written = serializers.ListField(child=serializers.CharField(), help_text="A section, or a repeat and its original.")
    old = PublishedSerializer(allow_null=True)
    rivals = RivalSerializer(many=True)
    echoes = PublishedSerializer(many=True, help_text="Other sources that still state the old value.")


class WholeCandidateSerializer(CandidateSerializer):
    items = serializers.SerializerMethodField()

    class Meta(CandidateSerializer.Meta):
        fields = [*CandidateSerializer.Meta.fields, "items"]

    @extend_schema_field(ItemSerializer(many=True))
    def get_items(self, candidate: Candidate) -> object:
        return ItemSerializer(self.context["items"][candidate.pk], many=True).data


class ReasonSerializer(serializers.Serializer):
    reason = serializers.CharField(default="", allow_blank=True, max_length=2000)


class WholeDecisionSerializer(ReasonSerializer):
    newest = serializers.IntegerField(required=False, help_text="The last candidate you saw. A later one gives 409.")


class WholeVerdictSerializer(WholeDecisionSerializer):
    verdict = serializers.ChoiceField(VERDICTS)


class SelectionSerializer(serializers.Serializer):
    kind = KindField(Kind.choices, default="")
    batch = serializers.IntegerField(default=None, min_value=1, max_value=MAX_ID, help_text="A changeset's import.")
    name = serializers.CharField(default="", max_length=MAX_NAME_LENGTH, help_text="Part of the changeset's title.")
    substitution = serializers.CharField(
        default="", allow_blank=True, max_length=32, help_text="A `key` from `candidates/substitutions/`."
    )


class SubstitutionSerializer(serializers.Serializer):
    key = serializers.CharField()
    words = serializers.CharField(help_text="What gives way to what.")
    candidates = serializers.ListField(child=serializers.IntegerField(), help_text="Those that make it.")


class BulkVerdictSerializer(WholeVerdictSerializer, SelectionSerializer):
    pass


class BulkDecisionSerializer(serializers.ModelSerializer):
    class Meta:
        model = BulkDecision
        fields = ["decided", "changesets"]


class RejectionSerializer(ReasonSerializer):
    only = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="Positions of the items to decide. By default, all."
    )


class CorrectedApprovalSerializer(ReasonSerializer):
    position = serializers.IntegerField(default=0, min_value=0, help_text="Of the item.")
    text = serializers.CharField(max_length=MAX_TYPED_LENGTH)


class ApprovalSerializer(RejectionSerializer):
    resolution = serializers.ChoiceField(
        Resolution.choices, required=False, help_text="Of a contradiction. By default the one proposed, or `dispute`."
    )


class ChangesetSerializer(serializers.ModelSerializer):
    summary = serializers.SerializerMethodField()
    candidates = CandidateSerializer(many=True)

    class Meta:
        model = Changeset
        fields = ["id", "title", "source", "revision", "batch", "summary", "proposed_by", "created_at", "candidates"]

    def get_summary(self, changeset: Changeset) -> str:
        return tally(changeset)


class ImprovedPageSerializer(serializers.Serializer):
    slug = serializers.CharField(source="page.slug")
    headings = serializers.ListField(child=serializers.CharField(), help_text="Of the sections, but for the opening.")
    waits = serializers.BooleanField(help_text="Some of that text has yet to be approved.")


class WholeChangesetSerializer(ChangesetSerializer):
    improved = ImprovedPageSerializer(many=True, help_text="The articles that were written from its claims.")

    class Meta(ChangesetSerializer.Meta):
        fields = [*ChangesetSerializer.Meta.fields, "improved"]


class StatusSerializer(serializers.Serializer):
    active_jobs = serializers.IntegerField(help_text="Queued or running.")
    failed_jobs = serializers.IntegerField()
    pending_candidates = serializers.IntegerField()


class FindingFilterSerializer(serializers.Serializer):
    kind = serializers.CharField(required=False, max_length=20, help_text=", ".join(Finding.Kind.values))
    dismissed = serializers.BooleanField(default=False, help_text="List those that were dismissed instead.")


class FindingSerializer(serializers.ModelSerializer):
    kind = serializers.CharField()
    claim = serializers.CharField(source="claim.anchor", allow_null=True)
    other = serializers.CharField(source="other.anchor", allow_null=True)
    page = serializers.CharField(source="page.slug", allow_null=True)
    other_page = serializers.CharField(source="other_page.slug", allow_null=True)

    class Meta:
        model = Finding
        fields = [
            *("id", "kind", "summary", "claim", "other", "page", "other_page", "source", "revision", "answer"),
            *("candidate", "created_at", "dismissed_by"),
        ]


class SourceSettingsSerializer(serializers.Serializer):
    authority = serializers.IntegerField(required=False, min_value=-100, max_value=100)
    amends = serializers.IntegerField(required=False, allow_null=True, min_value=1, max_value=MAX_ID)


class HiddenPartsSerializer(serializers.Serializer):
    include = serializers.BooleanField(help_text="Whether what the author hid is read too.")


class AssignmentSerializer(serializers.Serializer):
    owner = serializers.CharField(required=False, allow_blank=True, max_length=300)
    review_on = DayField(required=False, allow_null=True)


class RetractionSerializer(serializers.Serializer):
    leaving = serializers.SerializerMethodField(help_text="Anchors of the claims that no other source supports.")
    returning = serializers.SerializerMethodField(help_text="Anchors of the claims that it had superseded.")
    files = serializers.IntegerField(help_text="Of an archive, how many files are retracted with it.")
    staying = serializers.IntegerField(help_text="How many of its claims another source supports too.")
    emptied = serializers.ListField(child=serializers.CharField(), help_text="Titles of pages left with no own claim.")

    def get_leaving(self, effect: Retraction) -> list[str]:
        return list(Claim.objects.filter(pk__in=effect.leaving).order_by("id").values_list("anchor", flat=True))

    def get_returning(self, effect: Retraction) -> list[str]:
        return [row.claim.anchor for row in effect.returning]


class EffectiveDateSerializer(serializers.Serializer):
    effective_on = DayField()
