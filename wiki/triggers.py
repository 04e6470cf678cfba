"""The rules that the database holds the wiki's tables to."""

import pgtrigger

from tenants.triggers import IS_DELETING_TENANT, IS_ERASING, IS_IMPORTING, KIND_BEING_APPLIED, Guard

ANY_WRITE = pgtrigger.Insert | pgtrigger.Update | pgtrigger.Delete | pgtrigger.Truncate


def one_door(operation: pgtrigger.Operation = ANY_WRITE) -> Guard:
    """Only an apply writes the table, except while a whole tenant is imported or deleted."""
    return Guard(
        name="one_door",
        operation=operation,
        level=pgtrigger.Statement,
        refusal="Only an approved candidate writes the wiki",
        unless=[f"{KIND_BEING_APPLIED} IS NOT NULL", IS_IMPORTING, IS_DELETING_TENANT],
    )


def only_when_owed() -> Guard:
    """An event is written only for a page that an apply has touched, and in the name of its candidate."""
    is_owed = "EXISTS (SELECT FROM wiki_unlogged WHERE (page_id, candidate) = (NEW.page_id, NEW.candidate))"
    return Guard(
        name="only_when_owed",
        operation=pgtrigger.Insert,
        refusal="Only an approved candidate writes the wiki",
        unless=[is_owed, IS_IMPORTING],
    )


def only_for_an_approval() -> Guard:
    """An event is owed for an apply, or for a new day. Then it must name a candidate and whoever approved that."""
    is_approved = (
        "EXISTS (SELECT FROM curation_candidate "
        "WHERE (id, status, decided_by) = (NEW.candidate, 'approved', NEW.actor))"
    )
    return Guard(
        name="only_for_an_approval",
        operation=pgtrigger.Insert,
        refusal="Only an approved candidate writes the wiki",
        unless=[f"{KIND_BEING_APPLIED} IS NOT NULL", f"NEW.eve IS NOT NULL AND {is_approved}", IS_IMPORTING],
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
