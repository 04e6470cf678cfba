import os
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from trail.runtime import garbage

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "trail.settings")
with garbage.loading():
    application = get_wsgi_application()
    import_module(settings.ROOT_URLCONF)  # before the fork, and not in each process's first request
