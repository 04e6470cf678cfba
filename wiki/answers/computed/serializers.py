from rest_framework import serializers


class InputSerializer(serializers.Serializer):
    anchor = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    value = serializers.JSONField(allow_null=True)


class ComputationSerializer(serializers.Serializer):
    value = serializers.JSONField(allow_null=True, help_text="A number, an ISO date, a name or a list.")
    text = serializers.CharField()
    query = serializers.JSONField(help_text="`POST query/` runs it again.")
    inputs = serializers.IntegerField(help_text="How many claims went into it.")
    rows = InputSerializer(many=True, help_text="The first 200 inputs, the deciding ones first.")
    valid_on = serializers.DateField(help_text="The day on which the inputs are in force.")
    unreviewed = serializers.BooleanField(help_text="Changes that await review could alter the result.")
    outcomes = serializers.ListField(
        child=serializers.JSONField(), help_text="Each possible value, when an input is disputed."
    )
