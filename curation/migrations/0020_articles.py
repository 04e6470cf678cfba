"""What proposed a lead, or ruled on one, now does so for an article."""

from typing import Any

from django.db import migrations, models

KINDS = "contradiction supersede retract revert erase merge edit add topic article answer reaffirm".split()


def mend(apps: Any, editor: Any = None) -> None:
    """`trail import` also calls it, on the one tenant of an older export."""
    candidates = apps.get_model("curation.Candidate").objects
    for pk, payload in candidates.filter(payload__0__action="lead").values_list("pk", "payload").iterator():
        candidates.filter(pk=pk).update(payload=[operation | {"action": "section"} for operation in payload])
    for label in ("curation.Candidate", "curation.BulkDecision"):
        apps.get_model(label).objects.filter(kind="lead").update(kind="article")
    for label in ("curation.Policy", "curation.HistoricalPolicy"):
        policies = apps.get_model(label).objects
        for pk, rules in policies.filter(rules__contains=[{"kinds": ["lead"]}]).values_list("pk", "rules"):
            policies.filter(pk=pk).update(rules=[_renamed(rule) for rule in rules])
    apps.get_model("llm.Usage").objects.filter(purpose="lead").update(purpose="article")


def _renamed(rule: dict[str, Any]) -> dict[str, Any]:
    return rule | {"kinds": ["article" if kind == "lead" else kind for kind in rule.get("kinds", ())]}


class Migration(migrations.Migration):
    dependencies = [("curation", "0019_substitutions"), ("llm", "0004_articles")]

    operations = [
        migrations.AlterField(
            "candidate", "kind", models.CharField(choices=[(kind, kind.title()) for kind in KINDS], max_length=15)
        ),
        migrations.RunPython(mend),
    ]
