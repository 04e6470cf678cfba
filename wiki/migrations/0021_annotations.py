from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("wiki", "0020_conversations"),
    ]

    operations = [
        migrations.AddField(
            model_name="wording",
            name="binds",
            field=models.BooleanField(db_default=False, default=False, help_text="Its annotation has a duty or a ban."),
        ),
    ]
