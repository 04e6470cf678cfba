from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.db.models.signals import post_migrate

from tenants.isolation import grant_restricted_role


class TenantsConfig(AppConfig):
    name = "tenants"

    def ready(self) -> None:
        # These need the models, which are not loaded until now.
        from tenants.accounts.single_sign_on import take_groups
        from tenants.auditing import record_sign_in

        user_logged_in.connect(record_sign_in)
        user_logged_in.connect(take_groups)
        post_migrate.connect(grant_restricted_role, sender=self)
