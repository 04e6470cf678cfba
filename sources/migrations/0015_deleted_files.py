from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0014_connections"),
    ]

    operations = [
        migrations.AddField(
            model_name="revision",
            name="ends_on",
            field=models.DateField(blank=True, help_text="The day on which its file left a branch.", null=True),
        ),
        migrations.AlterField(
            model_name="revision",
            name="effective_origin",
            field=models.CharField(
                blank=True,
                choices=[
                    ("upload", "Upload"),
                    ("front matter", "Front Matter"),
                    ("text", "Text"),
                    ("editor", "Editor"),
                    ("commit", "Commit"),
                    ("date made", "Made"),
                    ("unresolved", "Unresolved"),
                ],
                max_length=12,
            ),
        ),
    ]
