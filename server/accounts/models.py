import uuid
from typing import ClassVar, NoReturn

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models

from notions.errors import Refused
from notions.plain import folded


class Role(models.TextChoices):
    STUDENT = "student"
    EXPERT = "expert", "Content expert"
    TUTOR = "tutor"
    ADMIN = "admin"


class Origin(models.TextChoices):
    PERSON = "person"
    IMPORTED = "imported"  # known only from an answers file
    SIMULATED = "simulated"
    TRIAL = "trial"  # a teacher who looks as a student would. They are in no report or gradebook.


class Users(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=folded(username or ""))

    def staff(self) -> "models.QuerySet[User]":
        return self.exclude(role=Role.STUDENT)

    def real_students(self) -> "models.QuerySet[User]":
        """Not the simulated ones, teachers' trial accounts, or those known only from a file."""
        return self.filter(role=Role.STUDENT, origin=Origin.PERSON)

    def create_superuser(self, **_: object) -> NoReturn:
        """Tells an admin who tries `cinq manage createsuperuser` what to run instead."""
        raise Refused("Make an admin with `cinq add-user NAME --role admin`.")


class User(AbstractBaseUser):
    username = models.CharField(max_length=400, unique=True)  # folded, so Peter and PETER are one student
    name = models.CharField(max_length=300, db_index=True)
    email = models.EmailField(default="", db_default="")  # of staff alone, for a forgotten password
    role = models.CharField(max_length=10, choices=Role)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.PERSON)
    public_id = models.UUIDField(default=uuid.uuid4, unique=True)
    chosen_grade = models.PositiveSmallIntegerField(null=True)  # counts only for a student in no class
    is_active = models.BooleanField(default=True)
    created = models.DateTimeField(auto_now_add=True)  # a record dated earlier came from a wrong clock

    sessions_ended = models.PositiveIntegerField(default=0, db_default=0)  # times; each ends all the earlier sessions

    USERNAME_FIELD = "username"
    objects: ClassVar[Users] = Users()

    def get_session_auth_hash(self) -> str:
        return super().get_session_auth_hash() + str(self.sessions_ended or "")


class Device(models.Model):
    """One sign-in on one phone. Deleting the row revokes its token."""

    user = models.ForeignKey(User, models.CASCADE, related_name="devices")
    token_hash = models.CharField(max_length=64, unique=True)
    install = models.CharField(max_length=32, default="", db_default="")  # the same for each sign-in on that phone
    signed_in = models.DateTimeField(auto_now_add=True)
    used = models.DateTimeField(null=True)  # to within a day; None during its first
    releases = models.TextField(db_default="")  # course -> digest, as JSON; empty until the app has said


class ResetCode(models.Model):
    """Lets a student choose a new password, once."""

    user = models.OneToOneField(User, models.CASCADE, related_name="reset_code")
    given_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")  # None at the command line
    code_hash = models.CharField(max_length=64)
    expires = models.DateTimeField()

    salt = "reset code"


class PairingCode(models.Model):
    """Signs a phone in, once, as a student who has no password."""

    user = models.OneToOneField(User, models.CASCADE, related_name="pairing_code")
    code_hash = models.CharField(max_length=64, db_index=True)
    expires = models.DateTimeField()

    salt = "pairing code"


class Failure(models.Model):
    """One wrong guess, counted against an account or an address until it expires."""

    key = models.CharField(max_length=64)
    expires = models.DateTimeField(db_index=True)

    class Meta:
        indexes = [models.Index(fields=["key", "expires"], name="failures_by_key")]


class FreshPassword(models.Model):
    """Recognises a password that Cinq has lately made. It is too random to guess, so whoever types it need not wait."""

    mark = models.CharField(primary_key=True, max_length=64)
    expires = models.DateTimeField()


class StaffAction(models.Model):
    """One line of the log of what staff did."""

    time = models.DateTimeField(auto_now_add=True, db_index=True)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="actions")  # None at the command line
    words = models.TextField()
    course = models.CharField(max_length=50, default="")  # the slug of the studio that it was done in
    school_class = models.PositiveBigIntegerField(null=True)  # likewise
    changes = models.JSONField(null=True)  # for `server.infra.row_changes`, while it can be undone


class SentForm(models.Model):
    """The reply to a form, for a few minutes, in case it is sent again. Only that same form can decrypt it."""

    key = models.CharField(primary_key=True, max_length=64)
    expires = models.DateTimeField(db_index=True)
    reply = models.BinaryField(null=True)  # None while the first is still being answered
