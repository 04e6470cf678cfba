"""A request's body is received whole before any of it is used, so that none is acted on as if it were shorter."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO, BinaryIO, cast

from django.conf import settings
from django.http import HttpRequest
from gunicorn.http.errors import ParseException

from sources.limits import MAX_REQUEST_BYTES, megabytes

PIECE_BYTES = 16 * 1024
GRACE_SECONDS = 60
SLOWEST_BYTES_A_SECOND = 20_000


class BadBody(Exception):
    def __init__(self, status: int, cause: str) -> None:
        super().__init__(cause)
        self.status = status


@contextmanager
def received(request: HttpRequest) -> Iterator[None]:
    """Django reads only as many bytes as Content-Length gives, and a chunked request has none."""
    is_chunked = "chunked" in request.headers.get("Transfer-Encoding", "").lower()
    stated = request.headers.get("Content-Length", "")
    length = int(stated) if stated.isdecimal() and not is_chunked else 0
    if not (is_chunked or length):
        yield
        return
    _check_size(length)
    if request.headers.get("Content-Encoding", "identity").lower() != "identity":
        raise BadBody(415, "Send the body as it is, with no Content-Encoding.")
    if is_chunked and not request.META.get("wsgi.input_terminated"):
        raise BadBody(411, "This server needs a Content-Length.")
    with SpooledTemporaryFile(settings.FILE_UPLOAD_MAX_MEMORY_SIZE) as body:
        size = _copy(request.META["wsgi.input"] if is_chunked else request._stream, body)
        if size < length:
            raise BadBody(400, "The request's body was cut short.")
        request.META["CONTENT_LENGTH"], request._stream = str(size), cast(BinaryIO, body)
        yield


def _copy(stream: IO[bytes], body: IO[bytes]) -> int:
    began, size = time.monotonic(), 0
    try:
        while piece := _read(stream):
            size += len(piece)
            _check_size(size)
            if time.monotonic() - began > GRACE_SECONDS + size / SLOWEST_BYTES_A_SECOND:
                raise BadBody(408, "The request's body came too slowly.")
            body.write(piece)
        body.seek(0)
    except OSError as error:
        raise BadBody(507, f"The request could not be stored ({error.strerror}). Send it again later.") from error
    return size


def _read(stream: IO[bytes]) -> bytes:
    try:
        return stream.read(PIECE_BYTES)
    except TimeoutError as error:
        raise BadBody(408, "The request's body came too slowly.") from error
    except (OSError, ParseException) as error:
        raise BadBody(400, "The request's body was cut short, or its chunks are malformed.") from error


def _check_size(size: int) -> None:
    if size > MAX_REQUEST_BYTES:
        raise BadBody(413, f"A request may hold at most {megabytes(MAX_REQUEST_BYTES)}.")
