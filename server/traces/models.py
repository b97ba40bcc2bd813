from django.db import models

from server.accounts.models import User

BLANK = ""  # the kind of a record that has expired
EXPIRY = "expiry"  # the kind of the entry that tells devices so
IMPORTED_SITTING = "imported-"  # and then the time of the import
IMPORTED = models.Q(body__contains=f'"sitting":"{IMPORTED_SITTING}')


class Record(models.Model):
    """One entry of a student's log. Rows are only ever added, and blanked when they expire."""

    student = models.ForeignKey(User, models.CASCADE, related_name="records", db_index=False)
    number = models.PositiveIntegerField()  # counts the student's records from 1, in commit order
    uid = models.CharField(max_length=32)
    # A slug, not a key: a server restored from a backup must keep records of a course that it has lost.
    course = models.CharField(max_length=50)
    kind = models.CharField(max_length=20)
    time = models.FloatField()
    received = models.FloatField()
    grade = models.PositiveSmallIntegerField(null=True)  # the student's, at receipt
    # Set for an answer whose verdict the server vouches for. Only those are fitted on.
    item = models.CharField(max_length=160, null=True)
    correct = models.BooleanField(null=True)  # None for a skip
    body = models.TextField()  # the notions.records.Record that every device replays, as JSON

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["student", "number"], name="one_record_per_number"),
            models.UniqueConstraint(fields=["student", "uid"], name="one_record_per_id"),
        ]


class RefusedRecord(models.Model):
    """What a device sent that could not be read. It is kept for an admin to look at."""

    student = models.ForeignKey(User, models.CASCADE, related_name="refused_records", db_index=False)
    fingerprint = models.CharField(max_length=32)
    reason = models.TextField()
    body = models.TextField()
    received = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["student", "fingerprint"], name="one_row_per_refusal")]
