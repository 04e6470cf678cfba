"""Checks on what the pages send. The templates lay the fields out themselves."""

from typing import Any

from django import forms
from django.http import QueryDict

from curation.models import Preset, Resolution
from tenants.errors import Refusal

VERDICTS = ("approve", "reject")


def cleaned(form_class: type[forms.Form], sent: QueryDict) -> dict[str, Any]:
    form = form_class(sent)
    if not form.is_valid():
        raise Refusal(" ".join(f"{field.label}: {field.errors[0]}" for field in form if field.errors))
    return form.cleaned_data


class UploadForm(forms.Form):
    name = forms.CharField(required=False)
    effective_on = forms.DateField(
        label="Effective date",
        required=False,
        input_formats=["%Y-%m-%d"],
        error_messages={"invalid": "Enter a date such as 2025-03-31."},
    )


class RangeForm(forms.Form):
    start = forms.IntegerField(required=False, min_value=0)
    end = forms.IntegerField(required=False, min_value=0)


class PolicyForm(forms.Form):
    preset = forms.ChoiceField(choices=Preset.choices)


class ReasonForm(forms.Form):
    reason = forms.CharField(required=False, max_length=2000)


class ChangesetForm(ReasonForm):
    verdict = forms.ChoiceField(choices=[(verdict, verdict) for verdict in VERDICTS])
    newest = forms.IntegerField(help_text="The last candidate that the changeset had when it was shown.")


class PositionsField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> set[int]:
        return {forms.IntegerField().clean(position) for position in value or ()}


class CandidateForm(ReasonForm):
    """A button sends one value, so the verdict also carries the resolution, or that only ticked items are meant."""

    verdict = forms.ChoiceField(
        choices=[(verdict, verdict) for verdict in (*VERDICTS, "approve-ticked", "reject-ticked", *Resolution.values)]
    )
    only = PositionsField(label="Ticked items", required=False)
