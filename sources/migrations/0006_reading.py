from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0005_scale"),
        ("tenants", "0004_scale"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="revision",
            index=models.Index(condition=models.Q(("status", "search_only")), fields=["tenant"], name="search_only"),
        ),
    ]
