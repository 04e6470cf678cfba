from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0014_undone"),
    ]

    operations = [
        migrations.AlterField(
            model_name="decision",
            name="verdict",
            field=models.CharField(
                choices=[
                    ("rejected", "Rejected"),
                    ("kept", "Kept"),
                    ("no topic", "No Topic"),
                    ("prevails", "Prevails"),
                    ("compatible", "Compatible"),
                    ("disputed", "Disputed"),
                    ("moved", "Moved"),
                    ("undone", "Undone"),
                    ("corrected", "Corrected"),
                ],
                max_length=10,
            ),
        ),
    ]
