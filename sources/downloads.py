from pathlib import PurePosixPath

from django.http import FileResponse

from sources.models import Revision


def as_attachment(revision: Revision) -> FileResponse:
    """Never shown in place: an uploaded page must not run as one of Trail's."""
    name = PurePosixPath(revision.source.name).name
    return FileResponse(
        revision.file.open(), as_attachment=True, filename=name, content_type="application/octet-stream"
    )
