from django.db import models

from server.accounts.models import User
from server.assignments.models import Assignment


class Contact(models.Model):
    """A sync that gave a student an assignment: the first, or the first since it opened, or since it closed."""

    student = models.ForeignKey(User, models.CASCADE, related_name="contacts", db_index=False)
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="contacts")
    time = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["student", "assignment"], name="one_contact_each")]
