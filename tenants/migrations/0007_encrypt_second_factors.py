from typing import Any

from django.db import migrations

from tenants.secrets import encrypt

PURPOSE = "tenants.accounts.mfa"


def encrypt_second_factors(apps: Any, schema_editor: Any) -> None:
    for factor in apps.get_model("mfa", "Authenticator").objects.all():
        for name in {"secret", "seed"} & factor.data.keys():
            factor.data[name] = encrypt(factor.data[name], purpose=PURPOSE)
        factor.save(update_fields=["data"])


class Migration(migrations.Migration):
    dependencies = [("tenants", "0006_chosen_locale"), ("mfa", "0003_authenticator_type_uniq")]

    operations = [migrations.RunPython(encrypt_second_factors)]
