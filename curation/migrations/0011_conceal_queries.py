"""Have a job take the queries of followed addresses out of their sources' names."""

from typing import Any

from django.db import migrations


def mend(apps: Any, editor: Any = None) -> None:
    """`trail import` also calls it, on the one tenant of an older export."""
    fetched = apps.get_model("sources", "Revision").objects.filter(uploaded_by__endswith=" (by URL)")
    job = {"name": "curation.connectors.upgrading.conceal", "target": 0, "lane": "apply", "priority": 9}
    for tenant in fetched.values_list("tenant", flat=True).distinct():
        apps.get_model("tenants", "Job").objects.create(tenant_id=tenant, **job)


class Migration(migrations.Migration):
    dependencies = [("curation", "0010_replanning")]

    operations = [migrations.RunPython(mend)]
