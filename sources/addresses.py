"""What is shown of a followed address. Its query often holds a token, so only admins see that."""

from urllib.parse import parse_qsl, unquote, urlsplit

import regex
from django.utils.crypto import salted_hmac

from sources.digests import digest
from sources.limits import MAX_NAME_LENGTH
from sources.names import clean_name

HIDDEN = "…"
TAGGED = regex.compile(r" \([0-9a-f]{8}\)\.\w+$")
LONGEST_PLACE = MAX_NAME_LENGTH - 30
SHORTEST_SECRET = 8


def without_query(url: str) -> str:
    place, _, query = url.partition("?")
    return f"{place}?{HIDDEN}" if query else place


def without_secrets(message: str, url: str) -> str:
    """A server's answer can repeat the query or one of its values, as in the address of its sign-in page."""
    query = urlsplit(url).query
    written = [query, *(pair.rpartition("=")[2] for pair in query.split("&")), *dict(parse_qsl(query)).values()]
    for secret in sorted({*written, *map(unquote, written)}, key=len, reverse=True):
        if len(secret) >= SHORTEST_SECRET:
            message = message.replace(secret, HIDDEN)
    return message


def source_name(url: str, extension: str) -> str:
    place, query = place_of(url), _printable(urlsplit(url).query)
    if query:
        return tagged(place, query, extension)
    if len(place) > MAX_NAME_LENGTH - 10:
        place = f"{place[: MAX_NAME_LENGTH - 20]} {digest(url)[:8]}"
    return clean_name(place if place.lower().endswith(extension) else place + extension)


def place_of(url: str) -> str:
    """The host and the path."""
    parts = urlsplit(url)
    return _printable(f"{parts.netloc.rpartition('@')[2]}/{parts.path.strip('/') or 'index'}")


def tagged(place: str, query: str, extension: str) -> str:
    """The tag tells one query from another. It is keyed, so that nobody can test a guess at the query against it."""
    tag = salted_hmac("followed address", f"{place} {query}", algorithm="sha256").hexdigest()[:8]
    stem = place[: -len(extension)] if place.lower().endswith(extension) else place
    return clean_name(f"{stem[:LONGEST_PLACE]} ({tag}){extension}")


def _printable(part: str) -> str:
    return regex.sub(r"[\p{C}\\]", " ", unquote(part)).strip()
