from django.apps import AppConfig


class AnnotationsConfig(AppConfig):
    name = "curation.annotations"
    label = "assisted"  # Its tables, and those in exports, carry this name.
    verbose_name = "Annotations"
