"""Delete a tenant: every row, every file, and the accounts that existed only for it."""

import shutil

from django.core.files.storage import FileSystemStorage, default_storage, storages
from django.db import connection, transaction

from tenants import jobs
from tenants.errors import Refusal
from tenants.models import Job, Membership, Tenant, User
from tenants.scope import tenant_scope
from trail.leaving import tables
from trail.runtime.storage import stored_files


def close(tenant: Tenant, *, confirm: str) -> None:
    """Shut everyone out at once. A job does the rest, which can take longer than a request should."""
    if confirm.strip() != tenant.slug:
        raise Refusal(f"To delete this organisation, confirm with '{tenant.slug}'. Nothing was deleted.")
    with tenant_scope(tenant.pk):
        Tenant.objects.filter(pk=tenant.pk).update(state=Tenant.State.DELETING)
        tenant.memberships.all().delete()
        tenant.jobs.all().delete()  # one that is running finds its lease gone, and stores nothing
        jobs.enqueue(f"{__name__}.finish", tenant.pk, lane="delete", priority=9)


def finish(job: Job) -> None:
    purge(job.tenant_id)  # the job's own row goes with the rest


def purge(tenant_id: int) -> None:
    """Of a closed tenant. The files go first, so that a tenant remains to try again for if the storage fails."""
    delete_files(tenant_id)
    with tenant_scope(tenant_id), connection.cursor() as cursor:
        if not Tenant.objects.select_for_update().filter(pk=tenant_id, state=Tenant.State.DELETING).exists():
            return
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
