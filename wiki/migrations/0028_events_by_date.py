from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0009_access"),
        ("wiki", "0027_names_by_page"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("by_date", True)), fields=["tenant", "sequence"], name="event_by_date"
            ),
        ),
    ]
