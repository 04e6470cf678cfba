from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0003_accounts"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="size",
            field=models.PositiveIntegerField(
                db_default=0, default=0, help_text="Its bytes, if it can run with its like."
            ),
        ),
    ]
