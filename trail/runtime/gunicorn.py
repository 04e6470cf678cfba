"""Gunicorn's settings."""

from tenants.turns import THREADS
from trail.runtime.environment import count

workers = count("TRAIL_WEB_PROCESSES", 2)
threads = THREADS  # most only wait for their turn
preload_app = True
limit_request_line = 8190  # its most: a question in the query string may be long
timeout = 120
keepalive = 75  # longer than clients and proxies keep a connection, or one could be closed just as they use it
graceful_timeout = 3
loglevel = "warning"
control_socket_disable = True
