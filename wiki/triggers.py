"""The two rules that the database holds the wiki's tables to."""

import pgtrigger

from tenants.triggers import IS_DELETING_TENANT, IS_ERASING, IS_IMPORTING, KIND_BEING_APPLIED, Guard

ANY_WRITE = pgtrigger.Insert | pgtrigger.Update | pgtrigger.Delete | pgtrigger.Truncate


def one_door(operation: pgtrigger.Operation = ANY_WRITE, *, or_when: str = "") -> Guard:
    """Only an apply writes the table, except while a whole tenant is imported or deleted."""
    exceptions = [f"{KIND_BEING_APPLIED} IS NOT NULL", IS_IMPORTING, IS_DELETING_TENANT]
    return Guard(
        name="one_door",
        operation=operation,
        level=pgtrigger.Statement,
        refusal="Only an approved candidate writes the wiki",
        unless=[*exceptions, or_when] if or_when else exceptions,
    )


def never_rewritten(
    name: str = "append_only",
    operation: pgtrigger.Operation = pgtrigger.Update | pgtrigger.Delete,
    condition: pgtrigger.Condition | None = None,
) -> Guard:
    """Not even an apply changes a row. Only an erasure does, and only deleting the tenant deletes one."""
    return Guard(
        name=name,
        operation=operation,
        condition=condition,
        refusal="The past is never rewritten",
        unless=[IS_ERASING, IS_DELETING_TENANT],
    )
