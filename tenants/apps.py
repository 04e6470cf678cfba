from django.apps import AppConfig
from django.db.models.signals import post_migrate

from tenants.isolation import grant_restricted_role


class TenantsConfig(AppConfig):
    name = "tenants"

    def ready(self) -> None:
        post_migrate.connect(grant_restricted_role, sender=self)
