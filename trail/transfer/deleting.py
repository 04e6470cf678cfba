"""Delete a tenant. It is closed for a week, and then loses every row, every file and the accounts that were its own."""

import shutil
from datetime import timedelta

from django.core.files.storage import FileSystemStorage, default_storage, storages
from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone

from tenants import actions, auditing, days, jobs
from tenants.actors import Actor
from tenants.errors import Outdated, Refusal
from tenants.llm import pausing
from tenants.models import Job, Membership, Tenant, User
from tenants.scope import tenant_scope
from trail.runtime.storage import stored_files
from trail.transfer import tables

GRACE = timedelta(days=7)
FINISH_JOB = f"{__name__}.finish"


def close(tenant: Tenant, *, confirm: str, actor: Actor) -> None:
    """Shut members and keys out, and hold the tenant's jobs. Nothing is removed, so `restore` brings all of it back."""
    if confirm.strip() != tenant.slug:
        raise Refusal(f"To delete this organisation, confirm with '{tenant.slug}'. Nothing was deleted.")
    deletes_at = timezone.now() + GRACE
    with tenant_scope(tenant.pk):
        row = Tenant.objects.filter(pk=tenant.pk, state=Tenant.State.OPEN)
        if row.update(state=Tenant.State.CLOSED, deletes_at=deletes_at):
            details = f"it can be restored until {days.shown(deletes_at)}"
            auditing.record(actor, auditing.Kind.TENANT, "deleted", tenant.name, details=details)
        tenant.refresh_from_db()


def restore(tenant: Tenant, *, actor: Actor) -> None:
    with tenant_scope(tenant.pk):
        row = Tenant.objects.filter(pk=tenant.pk)
        if not row.filter(state=Tenant.State.CLOSED).update(state=Tenant.State.OPEN, deletes_at=None):
            is_open = row.filter(state=Tenant.State.OPEN).exists()
            raise Outdated(f"'{tenant.slug}' has not been deleted." if is_open else "It is too late to restore it.")
        auditing.record(actor, auditing.Kind.TENANT, "restored", tenant.name)
        jobs.wake()


def finish_due() -> None:
    """The scheduled task. It also takes up again a deletion whose job has failed."""
    is_due = Q(state=Tenant.State.CLOSED, deletes_at__lte=timezone.now()) | Q(state=Tenant.State.DELETING)
    for pk in Tenant.objects.filter(is_due).values_list("pk", flat=True):
        with tenant_scope(pk):
            # Locked and asked again, since an owner may be restoring it at this moment.
            tenant = Tenant.objects.select_for_update(no_key=True).filter(is_due, pk=pk).first()
            if tenant and not tenant.jobs.filter(name=FINISH_JOB, status__in=jobs.ACTIVE).exists():
                condemn(tenant)


def condemn(tenant: Tenant) -> None:
    """From here there is no way back. A job does the rest, which can take long."""
    with tenant_scope(tenant.pk):
        Tenant.objects.filter(pk=tenant.pk).update(state=Tenant.State.DELETING)
        tenant.memberships.all().delete()
        tenant.jobs.all().delete()  # one that is running finds its lease gone, and stores nothing
        jobs.enqueue(FINISH_JOB, tenant.pk, lane="delete", priority=9)


def finish(job: Job) -> None:
    purge(job.tenant_id)  # the job's own row goes with the rest


def purge(tenant_id: int) -> None:
    """Of a condemned tenant. The files go first, so that a tenant remains to try again for if the storage fails."""
    delete_files(tenant_id)
    with tenant_scope(tenant_id), connection.cursor() as cursor:
        if not (tenant := Tenant.objects.select_for_update().filter(pk=tenant_id, state=Tenant.State.DELETING).first()):
            return
        actions.retire_slug(tenant.slug)
        pausing.resume()  # its timer is in no table of the tenant's
        people = set(Membership.history.filter(tenant=tenant_id).values_list("user", flat=True))
        for table in reversed(tables.tenant_tables()):
            cursor.execute(f"DELETE FROM {table._meta.db_table} WHERE {tables.tenant_column(table)} = %s", [tenant_id])
        cursor.execute("DELETE FROM tenants_tenant WHERE id = %s", [tenant_id])
        _forget_people(people)
    delete_files(tenant_id)  # of an upload that was under way


def delete_files(tenant_id: int) -> None:
    for name in stored_files(str(tenant_id)):
        default_storage.delete(name)
    if isinstance(storages["default"], FileSystemStorage):
        shutil.rmtree(default_storage.path(str(tenant_id)), ignore_errors=True)


@transaction.atomic
def _forget_people(ids: set[int]) -> None:
    """Anyone who was ever in another tenant stays, since its audit log names them."""
    elsewhere = Membership.history.filter(user__in=ids).values("user")
    User.objects.filter(pk__in=ids, is_staff=False, memberships=None).exclude(pk__in=elsewhere).delete()
