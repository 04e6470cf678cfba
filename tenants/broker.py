"""django-q2's broker on the database, which looks for tasks less often when none has come for a while."""

import time
from typing import Any

from django.db import DatabaseError, InterfaceError, connection
from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.models import OrmQ

ALERT_SECONDS = 20
ALERT_PAUSE_SECONDS, IDLE_PAUSE_SECONDS = 0.1, 0.5


class Broker(ORM):
    last_task = float("-inf")

    def dequeue(self) -> Any:
        try:
            if OrmQ.objects.filter(key=self.list_key, lock__lt=timezone.now()).exists():
                self.last_task = time.monotonic()
                return super().dequeue()
        except (DatabaseError, InterfaceError):
            connection.close()  # the next look connects again
        time.sleep(ALERT_PAUSE_SECONDS if time.monotonic() - self.last_task < ALERT_SECONDS else IDLE_PAUSE_SECONDS)
        return None
