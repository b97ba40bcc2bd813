import secrets

from django.db import models
from django.db.models import Q
from django.db.models.expressions import RawSQL

from server.accounts.models import Role, User

SLUG = r"[a-z0-9][a-z0-9_-]{0,49}"
# In SQL, since every sync asks it too.
COURSES_OF_STUDENT = """
    SELECT id FROM courses_course WHERE open
    UNION ALL
    SELECT taken.course_id FROM classes_schoolclass_members m
    JOIN classes_schoolclass c ON c.id = m.schoolclass_id AND NOT c.archived
    JOIN classes_schoolclass_courses taken ON taken.schoolclass_id = c.id
    WHERE m.user_id = %s
"""


def new_revision() -> str:
    """A new revision id. It is random, since a counter would repeat itself after a backup is restored."""
    return secrets.token_hex(8)


class Courses(models.QuerySet["Course"]):
    def visible_to(self, user: User) -> "Courses":
        if user.role == Role.ADMIN:
            return self
        if user.role == Role.EXPERT:
            return self.filter(experts=user)
        if user.role == Role.TUTOR:
            return self.filter(Q(pk__in=user.tutored_courses.all()) | Q(classes__members=user)).distinct()
        return self.filter(pk__in=RawSQL(COURSES_OF_STUDENT, [user.pk]))

    def edited_by(self, user: User) -> "Courses":
        return self.visible_to(user) if user.role in (Role.ADMIN, Role.EXPERT) else self.none()

    def given_by(self, user: User) -> "Courses":
        """Those that the user may give to a class: for a tutor, what an admin allowed them or opened to all."""
        if user.role == Role.TUTOR:
            from_an_lms = user.identities.values("platform__courses")  # in place of the open ones
            usual = Q(pk__in=from_an_lms) if user.identities.exists() else Q(open=True)
            return self.filter(usual | Q(pk__in=user.tutored_courses.all()))
        return self if user.role == Role.ADMIN else self.none()


class Course(models.Model):
    slug = models.CharField(max_length=50, unique=True)
    title = models.CharField(max_length=300)
    language = models.CharField(max_length=35, default="en")
    licence = models.TextField(default="", db_default="")
    credits = models.TextField(default="", db_default="")
    settings = models.JSONField(default=dict)
    media = models.JSONField(default=dict)  # file name -> digest of its part
    published_chapters = models.JSONField(default=dict)  # id -> title, of each that was ever published
    open = models.BooleanField(default=False)  # to every student, in a class or not
    experts = models.ManyToManyField(User, related_name="edited_courses")
    tutors = models.ManyToManyField(User, related_name="tutored_courses")  # may give it to their classes
    revision = models.CharField(max_length=16, default=new_revision)  # of the draft: every edit changes it

    objects = Courses.as_manager()


class Keyed(models.Model):
    """Something that authors name and order within a course."""

    key = models.CharField(max_length=150)
    position = models.PositiveIntegerField()

    class Meta:
        abstract = True
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["course", "key"], name="one_%(class)s_per_key")]


class Notion(Keyed):
    course = models.ForeignKey(Course, models.CASCADE, related_name="notions")
    title = models.CharField(max_length=300)
    unit = models.CharField(max_length=300)
    area = models.CharField(max_length=300)
    former_names = models.JSONField(default=list)  # its earlier titles, and the ids and titles of those merged into it


class Chapter(Keyed):
    course = models.ForeignKey(Course, models.CASCADE, related_name="chapters")
    title = models.CharField(max_length=300)
    grade = models.PositiveSmallIntegerField()
    cycle = models.CharField(max_length=150)
    prerequisites = models.JSONField()
    expected = models.JSONField()
    rulings = models.JSONField(default=list)  # each a notions.course.content.Ruling
    lessons = models.JSONField()
    essential = models.TextField()


class Question(Keyed):
    """A question of the draft. Removing this row retires it; its versions stay."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="questions")
    chapter = models.CharField(max_length=150)  # a chapter's key, as in the draft's body
    draft = models.ForeignKey("QuestionVersion", models.PROTECT, related_name="+")

    class Meta(Keyed.Meta):
        indexes = [
            models.Index(fields=["course", "chapter", "position"], name="questions_by_chapter"),
            models.Index(fields=["course", "position"], name="questions_in_order"),
        ]


class QuestionVersion(models.Model):
    """Written once and never changed, so that any answer can be graded again."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="versions")
    question = models.CharField(max_length=150)
    version = models.CharField(max_length=17)
    body = models.TextField()  # a notions.course.question.Question, as JSON
    # What queries need of the body.
    item = models.CharField(max_length=160)
    chapter = models.CharField(max_length=150)
    kind = models.CharField(max_length=20)
    reserved = models.BooleanField()
    words = models.TextField()  # all that its author wrote, as `notions.plain.searchable` gives it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "version", "question"], name="one_row_per_version")]


class NamedNotion(models.Model):
    """A notion that a version names as its own."""

    version = models.ForeignKey(QuestionVersion, models.CASCADE, related_name="named_notions")
    key = models.CharField(max_length=150, db_index=True)


class BankFile(models.Model):
    """What a question bank said when it was last imported, by which a corrected copy is recognised."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="bank_files")
    name = models.CharField(max_length=255)  # not unique: many programs export "questions.xml"
    imported = models.DateTimeField(auto_now=True)
    marks = models.TextField()  # short hashes of its questions' texts and choices, split by spaces
    body = models.TextField()  # a server.courses.banks.lineage.LastImport, as JSON


class Export(models.Model):
    """What the draft held when it was exported."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="exports")
    is_folder = models.BooleanField()  # zipped or not; else a question bank
    versions = models.JSONField()  # question's id -> its version
