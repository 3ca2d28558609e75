from django.db import models

from flows.models.ids import new_id
from flows.models.task import Task


class Delivery(models.Model):
    """One channel's notification of one task."""

    id = models.CharField(primary_key=True, max_length=32, default=new_id)
    task = models.ForeignKey(Task, models.CASCADE, db_index=False, related_name="+")
    channel = models.CharField(max_length=100, help_text="The name of the integration.")
    status = models.CharField(max_length=10, default="sending", db_index=True)
    attempts = models.IntegerField(default=0)
    note = models.TextField(default="", help_text="Where it went, or why it did not.")
    retry_at = models.FloatField(null=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["task", "channel"], name="one_delivery_a_channel"),)
