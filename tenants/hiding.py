"""The wall inside a tenant, as the database builds it: a second policy on each table that tells of sources."""

from django.db import migrations

# `trail_is_planned_for_all` is declared immutable, so the planner evaluates it and leaves the condition out for those
# who read everything. The first half still holds if such a plan is kept and run for another viewer.
# A test for null is expected to pass nearly all rows, so queries keep the plans that they have without the policy.
POLICY = """
CREATE POLICY may_read ON {table} AS RESTRICTIVE
USING (nullif((SELECT trail_reads_all()) OR NOT trail_is_planned_for_all() AND ({condition}), false) IS NOT NULL)
WITH CHECK (true)
"""


class Hide(migrations.RunSQL):
    """Show a table's row only if an SQL condition is true, or the viewer reads all. `{row}` stands for the table."""

    def __init__(self, table: str, condition: str) -> None:
        policy = POLICY.format(table=table, condition=condition.replace("{row}", table))
        super().__init__([f"DROP POLICY IF EXISTS may_read ON {table}", policy])
