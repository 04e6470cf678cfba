"""Prometheus metrics. Requests are this host's own; the rest is read from the database, so any host gives it all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress

from django.db.models import Case, Count, Min, When
from django.utils import timezone
from prometheus_client import CollectorRegistry, Histogram, generate_latest, multiprocess
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from tenants.claiming import queued
from tenants.models import Job, Tenant

ROOM_BYTES = 2**20
REQUESTS = Histogram(
    "trail_request_seconds",
    "Time taken to answer a request.",
    ["method", "route", "status"],
    buckets=(0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60),
    registry=None,
)


def count_request(method: str, route: str, status: int, seconds: float) -> None:
    # The counts are in files that are mapped into memory. On a full disk, writing there would kill the process.
    with suppress(OSError):
        if not (folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR")) or shutil.disk_usage(folder).free > ROOM_BYTES:
            REQUESTS.labels(method, route, status).observe(seconds)


class Installation(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        jobs = GaugeMetricFamily("trail_jobs", "Jobs by status.", labels=["status"])
        counts = dict(Job.objects.values_list("status").annotate(Count("pk")))
        for status in Job.Status.values:
            jobs.add_metric([status], counts.get(status, 0))
        yield jobs
        # A job that was queued for a later time, as a digest is, has not been waiting until then.
        since = Case(When(attempts=0, not_before__isnull=False, then="not_before"), default="created_at")
        oldest = queued().aggregate(at=Min(since))["at"]
        waited = max((timezone.now() - oldest).total_seconds(), 0) if oldest else 0
        yield GaugeMetricFamily("trail_oldest_queued_job_seconds", "Age of the job that has waited longest.", waited)
        yield GaugeMetricFamily("trail_tenants", "Tenants.", Tenant.objects.count())


def exposition() -> bytes:
    registry = CollectorRegistry()
    registry.register(Installation())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        multiprocess.MultiProcessCollector(registry)
    else:
        registry.register(REQUESTS)
    return generate_latest(registry)
