from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0007_lint_and_mirrors"),
        ("tenants", "0004_scale"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="candidate",
            index=models.Index(fields=["tenant", "decided_at", "id"], name="candidate_decided"),
        ),
    ]
