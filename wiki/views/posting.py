from collections.abc import Callable

from django.views.decorators.http import require_POST

from tenants.models import Role
from tenants.views import View, member_view


def form_view(needed: Role) -> Callable[[View], View]:
    """A view that only takes a form."""
    return lambda view: member_view(needed)(require_POST(view))
