from django.db import models

from server.accounts.models import User
from server.courses.models import Course
from server.traces.body_keys import ChapterKey

BLANK = ""  # the kind of a record that has expired
EXPIRY = "expiry"  # the kind of the entry that tells devices so
IMPORTED_SITTING = "imported-"  # and then the time of the import
IMPORTED = models.Q(body__contains=f'"sitting":"{IMPORTED_SITTING}')
WITHOUT_RESPONSE = models.Q(body__contains='"response":null')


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
    # Set for an answer whose verdict the server vouches for. Only those are fitted on. Both follow a regrade.
    item = models.CharField(max_length=160, null=True)
    correct = models.BooleanField(null=True)  # None for a skip
    assignment = models.CharField(max_length=32, null=True)  # of a test's answer or end
    body = models.TextField()  # the notions.learner.records.Record that every device replays, as JSON

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["student", "number"], name="one_record_per_number"),
            models.UniqueConstraint(fields=["student", "uid"], name="one_record_per_id"),
        ]
        indexes = [
            models.Index(fields=["course"], condition=models.Q(kind="problem_report"), name="problem_reports"),
            models.Index(
                fields=["assignment", "student"], condition=models.Q(assignment__isnull=False), name="test_records"
            ),
            models.Index(fields=["student", "time"], condition=models.Q(kind="sitting_end"), name="sitting_ends"),
            models.Index(
                "student", ChapterKey("body"), "time", condition=models.Q(kind="sitting_end"), name="chapter_ends"
            ),
            models.Index(fields=["course", "time"], condition=models.Q(kind="regrade"), name="regrades"),
        ]


class RegradeOrder(models.Model):
    """Who had the answers to one key of a question marked by another. Rows are never deleted."""

    class State(models.TextChoices):
        WAITING = "waiting"  # for the new key to be published
        IN_FORCE = "in force"
        ENDED = "ended"  # the old key was published again
        CANCELLED = "cancelled"

    course = models.ForeignKey(Course, models.PROTECT, related_name="regrades")
    question = models.CharField(max_length=150)
    old_item = models.CharField(max_length=160)
    new_item = models.CharField(max_length=160)
    version = models.CharField(max_length=17, default="")  # that was published with the new key
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    by = models.CharField(max_length=300)  # a name, so that it outlasts the account
    ordered = models.DateTimeField(auto_now_add=True)
    began = models.DateTimeField(null=True)
    answers = models.PositiveIntegerField(default=0)  # regraded so far
    changed = models.PositiveIntegerField(default=0)  # of those, from wrong to right or back


class RefusedRecord(models.Model):
    """What a device sent that could not be read. It is kept for an admin to look at."""

    student = models.ForeignKey(User, models.CASCADE, related_name="refused_records", db_index=False)
    fingerprint = models.CharField(max_length=32)
    reason = models.TextField()
    body = models.TextField()
    received = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["student", "fingerprint"], name="one_row_per_refusal")]


class Derived(models.Model):
    """Worked out from a student's log in one course. It can always be worked out again, and goes when records do."""

    student = models.ForeignKey(User, models.CASCADE, related_name="%(class)ss", db_index=False)
    course = models.CharField(max_length=50)
    basis = models.CharField(max_length=100)  # the release and the grade
    number = models.PositiveIntegerField()  # of the last record of the log that it covers

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["student", "course"], name="one_%(class)s_per_course")]


class Snapshot(Derived):
    reached = models.FloatField(null=True)  # as in learners.Replay
    learner = models.BinaryField()
