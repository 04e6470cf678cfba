"""Checks on what the pages send. The templates lay the fields out themselves."""

from typing import Any

from django import forms
from django.http import QueryDict

from curation.models import Kind, Preset, Resolution
from sources.limits import MAX_NAME_LENGTH, MAX_TITLE_LENGTH, MAX_TYPED_LENGTH
from tenants.errors import Refusal
from tenants.sql import MAX_ID

VERDICTS = ("approve", "reject")


def cleaned(form_class: type[forms.Form], sent: QueryDict, *, prefix: str | None = None) -> dict[str, Any]:
    form = form_class(sent, prefix=prefix)
    if not form.is_valid():
        raise Refusal(" ".join(f"{field.label}: {field.errors[0]}" for field in form if field.errors))
    return form.cleaned_data


def day_field(label: str, *, required: bool = False) -> forms.DateField:
    invalid = {"invalid": "Enter a date such as 2025-03-31."}
    return forms.DateField(label=label, required=required, input_formats=["%Y-%m-%d"], error_messages=invalid)


def one_of(*values: str, required: bool = True) -> forms.ChoiceField:
    return forms.ChoiceField(choices=[(value, value) for value in values], required=required)


class ListField(forms.Field):
    """Every value that was sent under one name."""

    widget = forms.MultipleHiddenInput

    def __init__(self, each: forms.Field, **options: Any) -> None:
        super().__init__(**options)
        self.each = each

    def to_python(self, value: Any) -> list[Any]:
        return [self.each.clean(one) for one in value or ()]


class UploadForm(forms.Form):
    name = forms.CharField(required=False)
    folder = forms.CharField(required=False)
    paths = ListField(forms.CharField(), required=False, help_text="A browser sends no folders in a file's own name.")
    effective_on = day_field("Effective date")
    existing = one_of("revision", "separate", required=False)
    search_only = forms.BooleanField(required=False)


class PasteForm(UploadForm):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    text = forms.CharField(strip=False)


class RangeForm(forms.Form):
    start = forms.IntegerField(required=False, min_value=0)
    end = forms.IntegerField(required=False, min_value=0)


class SourceFilterForm(forms.Form):
    name = forms.CharField(required=False)
    show = one_of("failed", "waiting", "due", "mine", required=False)


class AssignmentForm(forms.Form):
    owner = forms.CharField(required=False, max_length=300)
    review_on = day_field("Review date")


class StandingForm(forms.Form):
    authority = forms.IntegerField(min_value=-100, max_value=100)
    amends = forms.CharField(required=False)


class EffectiveDateForm(forms.Form):
    effective_on = day_field("Effective date", required=True)


class ReportForm(forms.Form):
    source = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)
    since = day_field("From")
    until = day_field("To")


class PolicyForm(forms.Form):
    preset = forms.ChoiceField(choices=Preset.choices)
    protected = forms.CharField(label="Protected pages", required=False)
    second_editor = forms.BooleanField(required=False)
    raw_answers = forms.BooleanField(required=False)
    promote_after = forms.IntegerField(label="Answers before compiling", required=False, min_value=0, max_value=10**6)
    rule_count = forms.IntegerField(required=False, min_value=0, max_value=100)
    version = forms.IntegerField(required=False, help_text="Of the policy when the form was opened.")
    step = forms.RegexField(r"^(save|try|add|(up|down|remove)-[0-9]{1,2})$")


class RuleForm(forms.Form):
    verdict = one_of("publish", "hold")
    kinds = forms.MultipleChoiceField(choices=Kind.choices, required=False)
    min_confidence = forms.FloatField(label="Confidence", required=False, min_value=0, max_value=1)
    max_confidence = forms.FloatField(label="Confidence", required=False, min_value=0, max_value=1)
    min_authority = forms.IntegerField(label="Authority", required=False, min_value=-100, max_value=100)
    max_authority = forms.IntegerField(label="Authority", required=False, min_value=-100, max_value=100)
    page = forms.CharField(required=False)


class ReasonForm(forms.Form):
    reason = forms.CharField(required=False, max_length=2000)


class ChangesetForm(ReasonForm):
    verdict = one_of(*VERDICTS)
    newest = forms.IntegerField(help_text="The last candidate that the changeset had when it was shown.")


class SelectionForm(forms.Form):
    kind = forms.ChoiceField(choices=Kind.choices, required=False)
    batch = forms.IntegerField(label="Import", required=False, min_value=1, max_value=MAX_ID)
    name = forms.CharField(required=False)


class CandidateForm(ReasonForm):
    """A button sends one value, so the verdict also carries the resolution, or that only ticked items are meant."""

    verdict = one_of(*VERDICTS, "approve-ticked", "reject-ticked", *Resolution.values)
    only = ListField(forms.IntegerField(), label="Ticked items", required=False)


class TextForm(ReasonForm):
    text = forms.CharField(max_length=MAX_TYPED_LENGTH)
    section = forms.CharField(required=False, max_length=5 * MAX_TITLE_LENGTH)


class TitleForm(forms.Form):
    title = forms.CharField(max_length=MAX_TITLE_LENGTH)


class SplitForm(TitleForm):
    claims = ListField(forms.SlugField(), error_messages={"required": "Tick at least one."})


class DestinationForm(forms.Form):
    page = forms.CharField(max_length=2 * MAX_TITLE_LENGTH)


class SettlementForm(forms.Form):
    other = forms.SlugField()
    resolution = forms.ChoiceField(choices=Resolution.choices)
