"""Gunicorn's settings."""

from trail.runtime.environment import count

workers = count("TRAIL_WEB_PROCESSES", 2)
threads = 4
preload_app = True
timeout = 120
graceful_timeout = 3
loglevel = "warning"
control_socket_disable = True
