from rest_framework import serializers


class InputSerializer(serializers.Serializer):
    anchor = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    value = serializers.JSONField(allow_null=True)


class ComputationSerializer(serializers.Serializer):
    value = serializers.JSONField(allow_null=True, help_text="A number, an ISO date, a name or a list.")
    text = serializers.CharField()
    query = serializers.JSONField(help_text="`POST query/` runs it again.")
    rows = InputSerializer(many=True, help_text="Every input, the deciding ones first.")
    unreviewed = serializers.BooleanField(help_text="Changes that await review could alter the result.")
    outcomes = serializers.ListField(
        child=serializers.JSONField(), help_text="Each possible value, when an input is disputed."
    )
