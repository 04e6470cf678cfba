from django.apps import AppConfig


class LlmConfig(AppConfig):
    name = "tenants.llm"
    verbose_name = "Language model"
