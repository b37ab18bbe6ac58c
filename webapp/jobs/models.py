from django.db import models


class Leased(models.Model):
    """A row that a worker holds while it works on it; see `leases`."""

    lease_token = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True

    def release(self) -> None:
        self.lease_token, self.lease_until, self.attempts = None, None, 0


class Heartbeat(models.Model):
    """A worker's sign of life on one of its queues, or the scheduler's."""

    worker = models.CharField(max_length=300)
    queue = models.CharField(max_length=20)
    seen_at = models.DateTimeField()
    about = models.JSONField(default=dict)
    """What the status page tells of it: its `machine`, `version`, `device` and `missing_tools`."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["worker", "queue"], name="one_heartbeat_per_queue")]
