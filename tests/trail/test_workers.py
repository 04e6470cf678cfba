import os
import signal
import subprocess
import sys

from django_q.models import OrmQ

from trail.runtime.workers import LOST_A_MEMBER

# django-q2 sends this signal while the worker holds a lock that the cluster's guard takes.
KILLED_HOLDING_ITS_LOCK = """
import django, os, signal
django.setup()
from django_q.conf import Conf
Conf.CLUSTER_NAME = "apart"  # so that it takes no other test's tasks
from django_q.signals import post_execute_in_worker
from django_q.tasks import async_task
from trail.runtime import workers

post_execute_in_worker.connect(lambda **sent: os.kill(os.getpid(), signal.SIGKILL), weak=False)
async_task("os.getpid")
workers.main()
"""


def test_the_cluster_ends_when_a_worker_is_killed_holding_its_lock(database):
    cluster = subprocess.Popen([sys.executable, "-c", KILLED_HOLDING_ITS_LOCK], start_new_session=True)
    try:
        assert cluster.wait(60) == LOST_A_MEMBER
    finally:
        os.killpg(cluster.pid, signal.SIGKILL)
        OrmQ.objects.filter(key="apart").delete()
