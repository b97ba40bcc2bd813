from django.core.files.storage import default_storage
from django.db import connection, models
from django.db.models import Q

from irt.parameters import Models, Parameters
from notions.course import release
from notions.errors import Refused
from server.courses.models import Course
from server.courses.parts import Parts
from server.infra.storage.shared_home import in_a_bucket


class Fit(models.Model):
    """The models from one refit that beat the live ones, or the live ones with new shared difficulties."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="fits")
    replaces = models.ForeignKey("self", models.PROTECT, null=True)  # None: the authors' labels
    parameters = models.CharField(max_length=64)  # a part's digest
    networks = models.JSONField()  # layer -> a part's digest
    report = models.JSONField()  # its data, seed and scores
    created = models.DateTimeField(auto_now_add=True)

    def load(self) -> Models:
        read = Parts(self.course.slug).read
        networks = {name: read(digest) for name, digest in self.networks.items()}
        return Models(release.unpack(read(self.parameters), Parameters), networks)


class SharedDifficulties(models.Model):
    """The latest that is known of a course's questions from other schools, whether or not it has been published."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="+")
    shifts = models.JSONField()  # as `Parameters.shared`
    pooled_here = models.BooleanField()  # from subscribers' totals, and not sent by the course's owner


class Release(models.Model):
    course = models.ForeignKey(Course, models.PROTECT, related_name="releases")
    number = models.PositiveIntegerField()
    digest = models.CharField(max_length=64)  # of its manifest
    sealed = models.CharField(max_length=64, default="", db_default="")  # of its sealed questions' manifest, if any
    title = models.CharField(max_length=300)
    language = models.CharField(max_length=35)  # by which its typed numbers are read
    size = models.PositiveBigIntegerField()
    fit = models.ForeignKey(Fit, models.PROTECT, null=True, related_name="releases")
    live = models.BooleanField()  # the pointer that phones follow
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["course", "number"], name="one_release_per_number"),
            models.UniqueConstraint(fields=["course"], condition=Q(live=True), name="one_live_release"),
        ]

    def open(self) -> release.Release:
        return release.Release(self.digest, Parts(self.course.slug).read)

    def open_sealed(self) -> release.Release | None:
        return release.Release(self.sealed, Parts(self.course.slug).read) if self.sealed else None


class Candidate(models.Model):
    """What one refit found, whether or not it was better. Only admins see it, and it names no student."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="candidates")
    rival = models.ForeignKey(Release, models.PROTECT, null=True, related_name="+")  # live when it began
    fit = models.OneToOneField(Fit, models.PROTECT, null=True, related_name="candidate")  # None unless better
    report = models.JSONField()  # a refitting.Refit
    preview = models.JSONField()  # a preview.Preview; empty if there was too little to fit
    last_record = models.PositiveBigIntegerField(null=True)  # the key of the latest answer that it read
    created = models.DateTimeField(auto_now_add=True)

    @property
    def standard(self) -> Fit | None:
        """What phones have if its advice is followed, and so what a deep model must beat."""
        return self.fit or (self.rival.fit if self.rival else None)


class Entrant(models.Model):
    """One model in the ranking that follows a refit.

    Its weights are in the database, not among the course's parts: no phone can ask for them, and they can be deleted.
    """

    class State(models.TextChoices):
        WAITING = "waiting"  # for its job to end
        SCORED = "scored"
        FAILED = "failed"
        LEFT_OUT = "left out"

    candidate = models.ForeignKey(Candidate, models.CASCADE, related_name="entrants", db_index=False)
    model = models.CharField(max_length=50)  # as `cinq evaluate` names it
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    note = models.CharField(max_length=500, default="")  # why it has no score
    scores = models.JSONField(null=True)  # a Scores
    gain = models.FloatField(null=True)  # log loss saved over the phone's tracer, on the same answers
    gain_error = models.FloatField(null=True)
    size = models.PositiveBigIntegerField(null=True)
    seconds = models.FloatField(null=True)  # of training
    weights = models.BinaryField(null=True)  # only of a deep model that was clearly better, until it is retired
    digest = models.CharField(max_length=64, default="")  # of the weights; empty without them

    class Meta:
        constraints = [models.UniqueConstraint(fields=["candidate", "model"], name="one_entrant_per_model")]


class PreparedChapter(models.Model):
    """A chapter of a draft, checked and typeset once for as long as its questions and lessons stay the same."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="prepared_chapters", db_index=False)
    stamp = models.CharField(max_length=32)  # names what it was made from
    summary = models.TextField()  # a preparing.ChapterSummary, as JSON
    listings = models.TextField()  # each question's outline.Listing, as JSON, without the chapter's notions

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "stamp"], name="one_chapter_per_stamp")]


class Usage(models.Model):
    """How many students have used up each chapter. Totals only, so nothing here needs erasing with a student."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="+")
    finished = models.TextField(default="")  # the last whole used_up.Count, as JSON
    running = models.TextField(default="")  # one that is under way


def live_release(course: Course) -> Release | None:
    return course.releases.select_related("fit").filter(live=True).first()


def check_storage() -> None:
    """A machine that shares the database but not the files would offer releases that it cannot send."""
    if connection.vendor == "sqlite" and not in_a_bucket():
        return
    for slug, digest in Release.objects.filter(live=True).values_list("course__slug", "digest"):
        if not default_storage.exists(Parts(slug).name(digest)):
            raise Refused(
                f"The live release of {slug} is in the database, but its files are missing. "
                "On every machine, CINQ_FILES must name the same bucket, "
                "or it and CINQ_HOME the same shared folders: see docs/deploy.md."
            )
