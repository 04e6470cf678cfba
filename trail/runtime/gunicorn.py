"""Gunicorn's settings."""

from trail.runtime.environment import count
from trail.runtime.garbage import collect_between_requests

workers = count("TRAIL_WEB_PROCESSES", 2)
threads = 4
preload_app = True
limit_request_line = 8190  # its most: a question in the query string may be long
timeout = 120
graceful_timeout = 3
loglevel = "warning"
control_socket_disable = True


def post_request(worker: object, request: object, environ: object, response: object) -> None:
    collect_between_requests()
