"""Logs that hold no secret and no document text.

An exception's message may quote a document, a path may hold a token or a page's title, and a library may say
anything. So a log has types, places in the code, and the patterns of routes.
"""

import json
import logging
import re
import traceback
from datetime import UTC, datetime
from typing import Any

OWN = ("trail", "curation", "wiki", "sources", "tenants")
SPEAK_OF_PROCESSES = ("django-q", "gunicorn")
FIELDS = ("request_id", "method", "route", "status", "ms", "tenant", "job")
PARAMETER = re.compile(r"\(\?P<(\w+)>[^)]*\)|<\w+:(\w+)>")


def configuration(style: str, level: str) -> dict[str, Any]:
    to_the_root = {"handlers": [], "propagate": True, "level": "WARNING"}
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"safe": {"()": JsonFormatter if style == "json" else PlainFormatter}},
        "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "safe"}},
        "root": {"handlers": ["console"], "level": "WARNING"},
        "loggers": {
            **{name: {"level": level.upper()} for name in OWN},
            **dict.fromkeys(("django", "django-q", "gunicorn.error"), to_the_root),
            "django.request": {"level": "ERROR"},
        },
    }


def route_of(request: Any) -> str:
    match = getattr(request, "resolver_match", None)
    return "/" + PARAMETER.sub(r"<\1\2>", match.route).strip("^$") if match else "unknown"


def entry(record: logging.LogRecord) -> dict[str, Any]:
    fields = {name: getattr(record, name) for name in FIELDS if getattr(record, name, None) is not None}
    if request := getattr(record, "request", None):
        fields |= {"request_id": getattr(request, "id", ""), "route": route_of(request)}
    if record.exc_info and record.exc_info[1]:
        fields["error"] = _without_messages(record.exc_info[1])
    time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
    return {"time": time, "level": record.levelname, "logger": record.name, "message": _message(record), **fields}


def _message(record: logging.LogRecord) -> str:
    package = record.name.partition(".")[0]
    if package in OWN:
        return record.getMessage()
    if package in SPEAK_OF_PROCESSES and not record.exc_info:
        return record.getMessage().partition("\n")[0]
    if record.name == "django.security.DisallowedHost":
        return "A request named a host that is not in TRAIL_URL or TRAIL_ALLOWED_HOSTS"
    if hasattr(record, "request"):
        return f"A request ended with status {getattr(record, 'status_code', 'unknown')}"
    return f"Logged at {record.pathname}:{record.lineno}"


def _without_messages(error: BaseException) -> str:
    chain: list[BaseException] = []
    cause: BaseException | None = error
    while cause and cause not in chain:
        chain.append(cause)
        cause = cause.__cause__ or cause.__context__
    return "\nwhich led to\n".join(_places(link) + _kind(link) for link in reversed(chain))


def _places(error: BaseException) -> str:
    frames = traceback.walk_tb(error.__traceback__)
    return "".join(f"  {frame.f_code.co_filename}:{line} in {frame.f_code.co_name}\n" for frame, line in frames)


def _kind(error: BaseException) -> str:
    code = getattr(error, "sqlstate", None) or getattr(error, "errno", None)
    return f"{type(error).__module__}.{type(error).__qualname__}" + (f" ({code})" if code else "")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(entry(record), default=str)


class PlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = entry(record)
        head = "{} {} {}: {}".format(*(fields.pop(name) for name in ("time", "level", "logger", "message")))
        error = fields.pop("error", "")
        return " ".join([head, *(f"{name}={value}" for name, value in fields.items())]) + (error and f"\n{error}")
