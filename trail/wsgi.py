import os
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from tenants.turns import CONNECTIONS

POOL_SECONDS = 5

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "trail.settings")
# Only here: the workers are forked with their connections open, and would share a pool's.
database: Any = settings.DATABASES["default"]
database |= {"CONN_MAX_AGE": 0, "CONN_HEALTH_CHECKS": False}
database["OPTIONS"]["pool"] = {
    "min_size": 1,
    "max_size": CONNECTIONS,
    "timeout": POOL_SECONDS,
    "reconnect_timeout": 1,  # or its pauses would grow with an outage, and outlast it
}
application = get_wsgi_application()
import_module(settings.ROOT_URLCONF)  # before the fork, and not in each process's first request
