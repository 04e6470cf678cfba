from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0004_scale"),
        ("wiki", "0008_evidence_keys"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["tenant", "candidate"], name="event_candidate"),
        ),
    ]
