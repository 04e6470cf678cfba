from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.db.models.signals import post_migrate

from tenants.isolation import grant_restricted_role


class TenantsConfig(AppConfig):
    name = "tenants"

    def ready(self) -> None:
        from tenants.auditing import record_sign_in  # it needs the models, which are not loaded until now

        user_logged_in.connect(record_sign_in)
        post_migrate.connect(grant_restricted_role, sender=self)
