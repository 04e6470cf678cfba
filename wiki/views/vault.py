from django.http import FileResponse

from tenants.models import Role
from tenants.views import MemberRequest, screen_view
from wiki.vault.exporting import download
from wiki.views.parameters import Clocks


@screen_view(Role.EDITOR)
def vault(request: MemberRequest) -> FileResponse:
    return download(Clocks.of(request).moment, request.tenant.slug, actor=request.actor)
