from typing import Any

from django.db import migrations


def mend(apps: Any, editor: Any = None) -> None:
    corrections = apps.get_model("curation", "Changeset").objects.exclude(corrects=None)
    job = {"name": "curation.review.typed_text.place_older_corrections", "target": 0, "lane": "apply"}
    for tenant in set(corrections.values_list("tenant", flat=True)):
        apps.get_model("tenants", "Job").objects.create(tenant_id=tenant, **job)


class Migration(migrations.Migration):
    dependencies = [("curation", "0015_corrections"), ("wiki", "0016_corrections")]

    operations = [migrations.RunPython(mend)]
