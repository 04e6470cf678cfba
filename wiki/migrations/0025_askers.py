from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def mend(apps: Any, editor: Any = None) -> None:
    """`trail import` also calls it, on the one tenant of an older export."""
    answers = apps.get_model("wiki.Answer").objects
    for name in answers.values_list("asked_by", flat=True).distinct():
        if user := apps.get_model("tenants.User").objects.filter(email=name.partition(" (")[0]).first():
            answers.filter(asked_by=name).update(asker=user)


class Migration(migrations.Migration):
    dependencies = [
        ("wiki", "0024_access"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="answer",
            name="asker",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.RunPython(mend, migrations.RunPython.noop),
    ]
