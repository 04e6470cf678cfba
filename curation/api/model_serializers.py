from rest_framework import serializers

from tenants.llm.models import Endpoint

MAX_TOKENS = 10**15


class SettingsSerializer(serializers.ModelSerializer):
    key = serializers.CharField(
        write_only=True,
        required=False,
        allow_blank=True,
        max_length=4000,
        help_text="Never shown again. Empty removes it, and so does a change of `base_url`.",
    )

    writes_leads = serializers.BooleanField(
        source="writes_articles", required=False, help_text="The earlier name of `writes_articles`."
    )

    class Meta:
        model = Endpoint
        fields = [
            *("enabled", "base_url", "key", "compile_model", "answer_model"),
            *("purpose", "page_types", "glossary", "writes_articles", "writes_leads", "quotes_only", "monthly_budget"),
        ]
        extra_kwargs = {"monthly_budget": {"max_value": MAX_TOKENS}}


class EstimateSerializer(serializers.Serializer):
    tokens = serializers.IntegerField()
    left_this_month = serializers.IntegerField(allow_null=True, help_text="Null without a budget or a quota.")
    fits = serializers.BooleanField()
    is_learnt = serializers.BooleanField(help_text="The rate is that of this wiki's own ledger.")


class RecompileSerializer(EstimateSerializer):
    revisions = serializers.IntegerField(help_text="Those that the model has not read.")


class ModelSerializer(SettingsSerializer):
    has_key = serializers.BooleanField(read_only=True)
    compiles_with = serializers.CharField(read_only=True, help_text="Empty for the built-in compiler.")
    answers_with = serializers.CharField(read_only=True)
    notice = serializers.CharField(read_only=True, help_text="What an admin should know, such as a key that is gone.")
    recompile = RecompileSerializer(read_only=True, allow_null=True)

    class Meta(SettingsSerializer.Meta):
        extra = ["has_key", "compiles_with", "answers_with", "pause", "paused_until", "notice", "recompile"]
        fields = [*SettingsSerializer.Meta.fields, *extra]


class SizeSerializer(serializers.Serializer):
    words = serializers.IntegerField(min_value=1, max_value=10**12)


class ConnectionTestSerializer(serializers.Serializer):
    model = serializers.CharField()
    works = serializers.BooleanField()
    message = serializers.CharField()


class TrialsSerializer(serializers.Serializer):
    trials = ConnectionTestSerializer(many=True)


class StartedSerializer(serializers.Serializer):
    revisions = serializers.IntegerField()


class LedgerLineSerializer(serializers.Serializer):
    name = serializers.CharField()
    calls = serializers.IntegerField()
    tokens = serializers.IntegerField()


class BalanceSerializer(serializers.Serializer):
    compile_tokens = serializers.IntegerField()
    questions = serializers.IntegerField()
    tokens_per_question = serializers.IntegerField()
    saved_per_question = serializers.IntegerField(help_text="Against a prompt of the whole passages around its claims.")
    breaks_even_after = serializers.IntegerField(allow_null=True, help_text="Questions. Null if nothing is saved.")


class UsageSerializer(serializers.Serializer):
    tokens = serializers.IntegerField(help_text="This calendar month (UTC), as are the lists.")
    estimated_tokens = serializers.IntegerField(help_text="Those among them for which the endpoint gave no count.")
    thought_tokens = serializers.IntegerField(help_text="Those among them that a model spent on thinking.")
    left_this_month = serializers.IntegerField(allow_null=True)
    by_purpose = LedgerLineSerializer(many=True)
    by_source = LedgerLineSerializer(many=True, help_text="The costliest 20.")
    by_question = LedgerLineSerializer(many=True, help_text="The costliest 20.")
    by_fault = LedgerLineSerializer(many=True)
    balance = BalanceSerializer(help_text="Of all time.")


class ReportSerializer(serializers.Serializer):
    name = serializers.CharField()
    sentences = serializers.IntegerField(help_text="Those that a model is shown: not code, or a long table's rows.")
    annotated = serializers.IntegerField()
    restated = serializers.IntegerField(default=0, help_text="Always 0, since a model no longer words claims.")
    split = serializers.IntegerField(default=0, help_text="Always 0.")
    fallbacks = serializers.DictField(child=serializers.IntegerField(), help_text="Not annotated, by reason.")
