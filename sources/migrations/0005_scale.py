import django.contrib.postgres.indexes
import django.db.models.functions.comparison
import pgvector.django.bit
import pgvector.django.indexes
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0004_parts"),
        ("tenants", "0004_scale"),
    ]

    operations = [
        migrations.AddField(
            model_name="embedding",
            name="in_graph",
            field=models.BooleanField(db_default=False, default=False, help_text="Found through the HNSW index."),
        ),
        migrations.AddIndex(
            model_name="embedding",
            index=models.Index(fields=["tenant", "in_graph"], name="embedding_part"),
        ),
        migrations.AddIndex(
            model_name="embedding",
            index=pgvector.django.indexes.HnswIndex(
                django.contrib.postgres.indexes.OpClass(
                    django.db.models.functions.comparison.Cast(
                        models.Func("vector", function="binary_quantize"), pgvector.django.bit.BitField(length=384)
                    ),
                    "bit_hamming_ops",
                ),
                condition=models.Q(("in_graph", True)),
                name="embedding_graph",
            ),
        ),
    ]
