"""What a screen sends beyond the fields of the API's serializers, which check the screens' input too."""

from rest_framework import serializers

from curation.api.policy import PolicySerializer
from curation.api.serializers import (
    VERDICTS,
    NamedUploadSerializer,
    RejectionSerializer,
    SelectionSerializer,
    SourceSettingsSerializer,
    WholeVerdictSerializer,
)
from curation.models import Resolution
from curation.rules import MAX_RULES
from tenants.api.serializers import GroupsField


class UploadForm(NamedUploadSerializer):
    folder = serializers.CharField(default="", allow_blank=True)
    paths = serializers.ListField(child=serializers.CharField(), default=list)  # a file's own name has no folders
    existing = serializers.ChoiceField(["revision", "separate"], default="")
    groups = GroupsField(default=list)
    search_only = serializers.BooleanField(default=False)


class PasteForm(UploadForm):
    text = serializers.CharField(trim_whitespace=False)


class RangeForm(serializers.Serializer):
    start = serializers.IntegerField(default=0, min_value=0)
    end = serializers.IntegerField(default=0, min_value=0)


class SourceFilterForm(serializers.Serializer):
    name = serializers.CharField(default="", allow_blank=True)
    show = serializers.ChoiceField(["failed", "waiting", "due", "mine"], default="")
    group = serializers.IntegerField(default=None, min_value=1, max_value=2**31 - 1)


class QueueFilterForm(SelectionSerializer):
    name = serializers.CharField(default="", allow_blank=True)


class StandingForm(SourceSettingsSerializer):
    amends = serializers.CharField(default="", allow_blank=True)  # type: ignore[assignment]  # a name, and not an id


class PolicyForm(PolicySerializer):
    protected = serializers.CharField(default="", allow_blank=True)  # the names of pages, one a line
    rule_count = serializers.IntegerField(default=0, min_value=0, max_value=MAX_RULES + 1)
    version = serializers.IntegerField(default=None)  # of the policy when the form was opened
    step = serializers.RegexField(r"^(save|try|add|(up|down|remove)-[0-9]{1,2})$")


class ChangesetForm(WholeVerdictSerializer):
    """`shown` has an entry such as "17:100" for each card on the screen: its candidate, and how many items it shows."""

    shown = serializers.ListField(child=serializers.RegexField(r"^[0-9]{1,18}:[1-9][0-9]{0,8}$"), default=list)

    def validate_shown(self, entries: list[str]) -> dict[int, int] | None:
        pairs = (entry.split(":") for entry in entries)
        return {int(candidate): int(count) for candidate, count in pairs} or None


class CandidateForm(RejectionSerializer):
    """A button sends one value, so the verdict also carries the resolution, or which items are meant."""

    verdict = serializers.ChoiceField(
        [*VERDICTS, "approve-ticked", "reject-ticked", "approve-shown", "reject-shown", *Resolution.values]
    )
    shown = serializers.ListField(child=serializers.IntegerField(min_value=0), default=list)
