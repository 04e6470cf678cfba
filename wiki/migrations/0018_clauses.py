from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("wiki", "0017_dated_titles")]

    operations = [
        migrations.AddField(
            model_name="evidence",
            name="label",
            field=models.TextField(
                blank=True, db_default="", default="", help_text="The number that its item shows: (b)."
            ),
        ),
        migrations.AddField(
            model_name="evidence",
            name="clause",
            field=models.TextField(blank=True, db_default="", default="", help_text="How it is cited: 7.2(b)."),
        ),
        migrations.AddIndex(
            model_name="evidence",
            index=models.Index(
                condition=models.Q(("clause", ""), _negated=True), fields=["tenant", "clause"], name="evidence_clause"
            ),
        ),
    ]
