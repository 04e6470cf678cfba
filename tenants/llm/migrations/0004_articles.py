from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("llm", "0003_quotes_only")]

    operations = [
        migrations.RenameField("endpoint", "writes_leads", "writes_articles"),
        migrations.RenameField("historicalendpoint", "writes_leads", "writes_articles"),
    ]
