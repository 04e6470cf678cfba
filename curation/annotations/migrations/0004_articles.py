from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("assisted", "0003_annotations")]

    operations = [
        migrations.RenameField("progress", "led_through", "written_through"),
        migrations.AlterField(
            "progress",
            "written_through",
            models.PositiveBigIntegerField(help_text="The last event whose page's article was seen to."),
        ),
    ]
