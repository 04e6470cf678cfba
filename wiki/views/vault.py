from django.http import FileResponse
from django.views.decorators.http import require_safe

from tenants.models import Role
from tenants.views import MemberRequest, member_view
from wiki.vault.exporting import download
from wiki.views.parameters import Clocks


@member_view(Role.EDITOR)
@require_safe
def vault(request: MemberRequest) -> FileResponse:
    return download(Clocks.of(request).moment, request.tenant.slug, actor=request.actor)
