import django.db.models.deletion
from django.db import migrations, models

import tenants.scope


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0004_scale"),
        ("wiki", "0005_written"),
    ]

    operations = [
        # Nothing refers to these rows, so the key that `Isolate` gives every table only slows their inserts.
        migrations.RunSQL(
            [
                f"ALTER TABLE wiki_{table} DROP CONSTRAINT wiki_{table}_tenant_id_id_key"
                for table in ("evidence", "framekey", "mention", "posting")
            ]
        ),
        migrations.RemoveIndex(
            model_name="mention",
            name="mention_key",
        ),
        migrations.AlterField(
            model_name="evidence",
            name="tenant",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                default=tenants.scope.current_tenant_id,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="tenants.tenant",
            ),
        ),
        migrations.AlterField(
            model_name="framekey",
            name="tenant",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                default=tenants.scope.current_tenant_id,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="tenants.tenant",
            ),
        ),
        migrations.AlterField(
            model_name="mention",
            name="tenant",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                default=tenants.scope.current_tenant_id,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="tenants.tenant",
            ),
        ),
        migrations.AlterField(
            model_name="posting",
            name="tenant",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                default=tenants.scope.current_tenant_id,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="tenants.tenant",
            ),
        ),
        migrations.AddIndex(
            model_name="mention",
            index=models.Index(fields=["tenant", "key", "-salience", "wording"], name="mention_rank"),
        ),
    ]
