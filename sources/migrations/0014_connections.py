from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0013_access"),
        ("tenants", "0009_access"),
    ]

    operations = [
        migrations.AddField(
            model_name="historicalsource",
            name="link",
            field=models.TextField(blank=True, db_default="", default="", help_text="Where its original lives."),
        ),
        migrations.AddField(
            model_name="source",
            name="link",
            field=models.TextField(blank=True, db_default="", default="", help_text="Where its original lives."),
        ),
        migrations.AddConstraint(
            model_name="source",
            constraint=models.CheckConstraint(
                condition=models.Q(("link__regex", "^(https?://|$)")), name="link_is_on_the_web"
            ),
        ),
    ]
