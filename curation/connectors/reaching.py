"""Open the place that a connection names, with its credentials."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from curation.connectors.places.base import Interrupted, Place
from curation.connectors.places.confluence import Confluence
from curation.connectors.places.git import Git
from curation.connectors.places.google_drive import GoogleDrive
from curation.connectors.places.session import NOT_UNDERSTOOD, Session
from curation.connectors.places.sharepoint import SharePoint
from curation.connectors.places.sitemap import Sitemap
from curation.connectors.places.web_page import WebPage
from curation.models import Connection

# What a reply of the wrong shape raises in the code that reads it.
MISSHAPEN = (LookupError, TypeError, AttributeError, ValueError)


@contextmanager
def opened(connection: Connection, session: Session) -> Iterator[Place]:
    """Nothing is sent until the place is asked for something."""
    with ExitStack() as stack:
        yield _place(connection, session, stack)


@contextmanager
def expecting_its_api() -> Iterator[None]:
    try:
        yield
    except MISSHAPEN as error:
        raise Interrupted(NOT_UNDERSTOOD) from error


def _place(connection: Connection, session: Session, stack: ExitStack) -> Place:
    url, path, account, secret = connection.url, connection.path, connection.account, connection.read_secret()
    match connection.kind:
        case Connection.Kind.GIT:
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="trail-git-")))
            branch, history = connection.branch, connection.history
            git = Git(session, url, folder, branch=branch, path=path, history=history, account=account, secret=secret)
            return stack.enter_context(closing(git))
        case Connection.Kind.SHAREPOINT:
            library, directory = connection.library, connection.directory
            return SharePoint(
                session, url, library=library, path=path, directory=directory, account=account, secret=secret
            )
        case Connection.Kind.GOOGLE_DRIVE:
            return GoogleDrive(session, url, secret=secret)
        case Connection.Kind.CONFLUENCE:
            return Confluence(session, url, account=account, secret=secret)
        case Connection.Kind.ADDRESS:
            source = connection.source.name if connection.source else ""
            return WebPage(url, connection.tenant, source=source, name=path, accept=connection.accept_next)
    return Sitemap(session, url, connection.tenant, path=path, accept=connection.accept_next)
