"""What most of the wiki's tables share."""

from django.db import models

from sources.dating import Period
from tenants.models import TenantOwned


class Recorded(TenantOwned):
    """On the first clock: when the wiki began to say this, and when it stopped."""

    recorded_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True


class Traced(models.Model):
    """Knows which applies added and closed it, so that either can be undone."""

    opened_by = models.BigIntegerField(help_text="A candidate's id.")
    closed_by = models.BigIntegerField(null=True, blank=True)

    class Meta:
        abstract = True


class Bitemporal(Recorded):
    """On the second clock too: the days on which it applies. `date.min` and `date.max` stand for no limit."""

    valid_from = models.DateField()
    valid_to = models.DateField(help_text="The first day on which it no longer applies.")

    class Meta:
        abstract = True

    @property
    def period(self) -> Period:
        return Period(self.valid_from, self.valid_to)
