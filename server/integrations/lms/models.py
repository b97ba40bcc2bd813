from urllib.parse import urlsplit

from django.db import models

from server.accounts.models import Role, User
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.courses.models import Course

LONGEST_ID = 255  # of a user, deployment, context or link, says the specification
LONGEST_URL = 2000


class ToolKey(models.Model):
    """The one key with which Cinq signs what it sends to a platform."""

    private = models.TextField()  # PEM
    public = models.TextField()


class Platform(models.Model):
    """One registration of Cinq in an LMS. Every hosted Canvas has the same issuer."""

    name = models.CharField(max_length=100)
    site = models.CharField(max_length=LONGEST_ID)  # where people open the LMS; only it may frame Cinq
    issuer = models.CharField(max_length=LONGEST_ID)
    client_id = models.CharField(max_length=LONGEST_ID)
    deployments = models.JSONField(default=list)  # their ids
    login_url = models.CharField(max_length=LONGEST_URL)
    token_url = models.CharField(max_length=LONGEST_URL)
    keys_url = models.CharField(max_length=LONGEST_URL)
    courses = models.ManyToManyField(Course, related_name="platforms")  # that its teachers may use
    enabled = models.BooleanField(default=True)
    key_set = models.JSONField(default=dict)  # as last fetched from `keys_url`
    keys_fetched = models.FloatField(default=0)
    launched = models.DateTimeField(null=True)  # the last time that it worked
    refusal = models.TextField(default="")  # why a signed launch has failed since then

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "client_id"], name="one_platform_per_client")]

    @property
    def origin(self) -> str:
        parts = urlsplit(self.site)
        return f"{parts.scheme}://{parts.netloc}"


class Identity(models.Model):
    """Who an account is in the LMS. Someone who teaches one course there and studies another has two accounts."""

    issuer = models.CharField(max_length=LONGEST_ID)
    subject = models.CharField(max_length=LONGEST_ID)  # the platform's own user id
    role = models.CharField(max_length=10, choices=Role)  # student or tutor
    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    platform = models.ForeignKey(Platform, models.SET_NULL, null=True, related_name="identities")  # the latest
    mark = models.UUIDField()  # goes on the list of the erased, to keep a launch from making the account again
    former_id = models.UUIDField(null=True)  # the public id of the account that it had before a merge

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject", "role"], name="one_account_per_identity")]


class Readmission(models.Model):
    """An admin's permission for an erased student to start again with a new account."""

    mark = models.UUIDField(primary_key=True)


class Context(models.Model):
    """A course in the LMS, which is a class here once a teacher has set it up."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="contexts")
    deployment = models.CharField(max_length=LONGEST_ID)
    key = models.CharField(max_length=LONGEST_ID)
    title = models.CharField(max_length=150)
    school_class = models.OneToOneField(SchoolClass, models.SET_NULL, null=True, related_name="lms_context")
    members_url = models.CharField(max_length=LONGEST_URL, default="")  # names and roles
    columns_url = models.CharField(max_length=LONGEST_URL, default="")  # the gradebook's line items
    scopes = models.JSONField(default=list)  # of the grade service, as last granted

    class Meta:
        constraints = [models.UniqueConstraint(fields=["platform", "deployment", "key"], name="one_context_per_key")]

    @property
    def current_class(self) -> SchoolClass | None:
        return self.school_class if self.school_class and not self.school_class.archived else None


class Link(models.Model):
    """An activity in the LMS, known from a launch or its column. It opens a chapter, a test, a course or the home."""

    context = models.ForeignKey(Context, models.CASCADE, related_name="links")
    key = models.CharField(max_length=LONGEST_ID)
    course = models.ForeignKey(Course, models.CASCADE, null=True, related_name="lms_links")
    chapter = models.CharField(max_length=150, default="")  # its key
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="lms_links")
    line_item = models.CharField(max_length=LONGEST_URL, default="")  # the address of its column in the gradebook

    class Meta:
        constraints = [models.UniqueConstraint(fields=["context", "key"], name="one_link_per_key")]


class SpentNonce(models.Model):
    """A nonce that a launch has used. As the primary key, it lets only one of several parallel launches through."""

    nonce = models.CharField(primary_key=True, max_length=64)
    expires = models.FloatField(db_index=True)
