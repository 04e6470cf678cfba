from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0009_access"),
        ("webhooks", "0002_failing_connections"),
    ]

    operations = [
        migrations.AddField(
            model_name="delivery",
            name="cause",
            field=models.BigIntegerField(blank=True, help_text="The row of `Unlogged` that reserved it.", null=True),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="status",
            field=models.CharField(
                choices=[
                    ("reserved", "Reserved"),
                    ("waiting", "Waiting"),
                    ("delivered", "Delivered"),
                    ("failed", "Failed"),
                    ("withheld", "Withheld"),
                ],
                default="waiting",
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(condition=models.Q(("status", "reserved")), fields=["cause"], name="delivery_reserved"),
        ),
    ]
