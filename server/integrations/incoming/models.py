from django.db import models

from server.accounts.models import User

LONGEST_TITLE = 150
LONGEST_ADDRESS = 500
WAITING_DAYS = 30  # for which a statement is kept if it is no student's answer


class Source(models.Model):
    """A tool that sends statements. Whatever changes its statements or their mapping locks this row first."""

    name = models.CharField(max_length=50, unique=True)
    key = models.CharField(max_length=32, unique=True)  # its username, which never changes
    secret_hash = models.CharField(max_length=64, default="")  # empty while it may send nothing
    origin = models.CharField(max_length=254, default="")  # the one site whose pages may send from a browser
    last_received = models.FloatField(null=True)
    day = models.IntegerField(default=0)  # since 1970
    taken = models.PositiveIntegerField(default=0)  # statements, at the endpoint on that day

    def lock(self) -> None:
        self.refresh_from_db(from_queryset=Source.objects.select_for_update())


class Activity(models.Model):
    """One of a tool's questions, and the chapter or notion that it counts towards."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="activities", db_index=False)
    mark = models.UUIDField()  # from its whole address
    address = models.CharField(max_length=LONGEST_ADDRESS)
    title = models.CharField(max_length=LONGEST_TITLE)
    within = models.CharField(max_length=LONGEST_TITLE)  # the quiz or page that it is part of
    course = models.CharField(max_length=50, default="")  # a slug; empty until it is mapped
    chapter = models.CharField(max_length=150, default="")
    notion = models.TextField(default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "mark"], name="one_activity_per_mark")]


class Actor(models.Model):
    """Someone as a tool knows them, and the student that an admin says they are."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="actors", db_index=False)
    mark = models.UUIDField(db_index=True)  # the same in every source; it goes on the list of the erased
    name = models.CharField(max_length=LONGEST_TITLE)
    login = models.CharField(max_length=LONGEST_ADDRESS)  # an e-mail address, or an account's name
    home = models.CharField(max_length=LONGEST_ADDRESS)  # the account's site
    student = models.ForeignKey(User, models.CASCADE, null=True, related_name="outside_actors")
    was_seen = models.BooleanField(default=False)  # an admin has saved a page of matches that listed them

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "mark"], name="one_actor_per_mark")]


class Statements(models.QuerySet["Statement"]):
    def standing(self) -> "Statements":
        """The answers that their source has not voided, whichever of the two came first."""
        voiding = Statement.objects.filter(source=models.OuterRef("source"), voids=models.OuterRef("uid"))
        return self.filter(~models.Exists(voiding), actor__isnull=False)

    def counting(self) -> "Statements":
        return self.standing().filter(actor__student__isnull=False).exclude(activity__course="")


class Statement(models.Model):
    """What is kept of one. Of any but an answer, that is only enough to know it again."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="statements", db_index=False)
    uid = models.UUIDField()
    digest = models.CharField(max_length=32)
    received = models.FloatField()
    time = models.FloatField()  # of an answer; otherwise as `received`
    voids = models.UUIDField(null=True)
    actor = models.ForeignKey(Actor, models.CASCADE, null=True, related_name="statements")
    activity = models.ForeignKey(Activity, models.CASCADE, null=True, related_name="statements")
    correct = models.BooleanField(null=True)

    objects = Statements.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "uid"], name="one_statement_per_id")]
        indexes = [
            models.Index(fields=["source", "voids"], condition=models.Q(voids__isnull=False), name="voiding_statements")
        ]


class Recount(models.Model):
    """Asks the worker to bring a student's log into line with their statements. Adding one waits for no lock."""

    student = models.BigIntegerField(db_index=True)
