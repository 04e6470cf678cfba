from django.db import migrations
from pgvector.django import VectorExtension


class Migration(migrations.Migration):
    run_before = [("sources", "0001_initial")]
    operations = [VectorExtension()]
