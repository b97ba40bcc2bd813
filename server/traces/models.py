from collections.abc import Iterator
from typing import Any

from django.db import models

from notions.learner import records
from server.accounts.models import User
from server.courses.models import Course, QuestionVersion
from server.releases.models import Release
from server.traces.columns import READ, from_columns
from server.traces.ids import IdField

BLANK = ""  # the kind of a record that has expired
EXPIRY = "expiry"  # the kind of the entry that tells devices so

# For rows that are never changed or deleted. With a constraint, PostgreSQL would lock them in every sync.
_SHARED: dict[str, Any] = {"null": True, "related_name": "+", "db_index": False, "db_constraint": False}


class Records(models.QuerySet["Record"]):
    """Narrow it by its columns, then `read` it. `server.traces.log` does the writing."""

    def log_of(self, student: int, after: int = 0) -> "Records":
        """A student's records past that number, for a query that must look through them all.

        Even a bound of 0 makes SQLite read them by number, which is the order of its file. It would otherwise read them
        by their random ids, which is several times slower.
        """
        return self.filter(student=student, number__gt=after)

    def graded(self) -> "Records":
        """The answers whose verdict the server vouches for. Only those are fitted on."""
        return self.filter(graded_by__isnull=False)

    def with_response(self) -> "Records":
        """The answers, but for those that were imported without a response."""
        return self.filter(response__isnull=False)

    def read(self) -> list[records.Record]:
        """As devices replay them. Blanks, and kinds that this version does not know, are passed over."""
        return records.from_plain(plain for (plain,) in self.plain_with())

    def read_with(self, *columns: str) -> Iterator[tuple[Any, ...]]:
        """As `read`, with the values of those columns after each record."""
        return ((each, *values) for plain, *values in self.plain_with(*columns) for each in records.from_plain([plain]))

    def plain_with(self, *columns: str) -> Iterator[tuple[Any, ...]]:
        """Every record but the blanks, as the dictionary that devices are sent, and the values of those columns."""
        rows = self.values_list(*READ, *columns)
        return ((from_columns(row), *row[len(READ) :]) for row in rows if row[0] != BLANK)


class Record(models.Model):
    """One entry of a student's log. Rows are only ever added, and blanked when they expire."""

    # What the server knows of the record.
    student = models.ForeignKey(User, models.CASCADE, related_name="records", db_index=False)
    number = models.PositiveIntegerField()  # counts the student's records from 1, in commit order
    received = models.FloatField()
    grade = models.PositiveSmallIntegerField(null=True)  # the student's, at receipt
    graded_by = models.ForeignKey(QuestionVersion, models.PROTECT, **_SHARED)  # a regrade changes it, and `correct`
    correct = models.BooleanField(null=True)  # None for a skip, or if it is not graded
    imported = models.BooleanField(default=False)

    # The record itself, as `server.traces.columns` lays it out.
    uid = IdField()
    kind = models.CharField(max_length=20)
    course = models.CharField(max_length=50)  # a slug: a restored server keeps records of a course that it has lost
    time = models.FloatField()
    sitting = IdField(null=True)
    version = models.ForeignKey(QuestionVersion, models.PROTECT, **_SHARED)
    release = models.ForeignKey(Release, models.PROTECT, **_SHARED)
    assignment = models.CharField(max_length=32, null=True)  # of a test's answer or end
    chapter = models.CharField(max_length=150, null=True)
    purpose = models.CharField(max_length=150, null=True)
    position = models.IntegerField(null=True)
    logged_correct = models.BooleanField(null=True)  # no regrade changes this one
    seconds = models.FloatField(null=True)
    response = models.TextField(null=True)  # a JSON list
    rest = models.TextField(default="")  # a JSON object, or empty

    objects = Records.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["student", "number"], name="one_record_at_a_number"),
            models.UniqueConstraint(fields=["student", "uid"], name="one_record_with_an_id"),
        ]
        indexes = [
            models.Index(fields=["course"], condition=models.Q(kind="problem_report"), name="problems_by_course"),
            models.Index(
                fields=["assignment", "student"], condition=models.Q(assignment__isnull=False), name="records_by_test"
            ),
            models.Index(
                fields=["student", "chapter", "time"], condition=models.Q(kind="sitting_end"), name="ends_by_chapter"
            ),
            models.Index(fields=["course", "time"], condition=models.Q(kind="regrade"), name="regrades_by_course"),
        ]


class RegradeOrder(models.Model):
    """Who had the answers to one key of a question marked by another. Rows are never deleted."""

    class State(models.TextChoices):
        WAITING = "waiting"  # for the new key to be published
        IN_FORCE = "in force"
        ENDED = "ended"  # the old key was published again
        CANCELLED = "cancelled"
        SAME_KEY = "same key"  # in force for good: the key stays, and today's rules replace the earlier ones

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


class AnswersImport(models.Model):
    """One answers file, as it was added to a course."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="answers_imports")
    content = models.CharField(max_length=16)  # a fingerprint of its answers
    imported = models.DateTimeField(auto_now_add=True)
    repeats_are_new = models.BooleanField(default=False)  # it has no dates, and is later work than earlier files
    undone = models.BooleanField(default=False)


class ImportedPerson(models.Model):
    """Whose answers a name in that file was taken for, and which of their records came from it."""

    file = models.ForeignKey(AnswersImport, models.CASCADE, related_name="people")
    student = models.ForeignKey(User, models.CASCADE, related_name="imported_as")
    mark = models.UUIDField(db_index=True)  # the id that a stand-in for the name has, or would have
    after = models.PositiveIntegerField(default=0)  # the number of the record before them
    count = models.PositiveIntegerField(default=0)

    @property
    def records(self) -> Records:
        return Record.objects.filter(student=self.student_id, number__range=(self.after + 1, self.after + self.count))


def imports_of(course: Course) -> models.QuerySet[AnswersImport]:
    """Those that stand, the newest first, each with its number of `answers`."""
    return course.answers_imports.filter(undone=False).annotate(answers=models.Sum("people__count")).order_by("-pk")


class RefusedRecord(models.Model):
    """What a device sent that could not be read. It is kept for an admin to look at."""

    student = models.ForeignKey(User, models.CASCADE, related_name="refused_records", db_index=False)
    fingerprint = models.CharField(max_length=32)
    reason = models.TextField()
    body = models.TextField()
    received = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["student", "fingerprint"], name="one_row_per_refusal")]


class DailyIntake(models.Model):
    """What a student added to their log on the last day that it was counted. See `server.traces.allowance`."""

    student = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="daily_intake")
    day = models.IntegerField()  # since 1970
    number = models.PositiveIntegerField(default=0)  # of the last record that was counted
    records = models.PositiveIntegerField(default=0)
    size = models.PositiveIntegerField(default=0)  # bytes
    foreign_size = models.PositiveIntegerField(default=0)  # of those, for courses that are not theirs
    told = models.FloatField(default=0.0)  # when an app that cannot wait last got a reply, while records waited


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


class MissingPeriod(models.Model):
    """From a backup to its restore, where the work in between could not be carried over."""

    began = models.DateTimeField()
    ended = models.DateTimeField(auto_now_add=True)
