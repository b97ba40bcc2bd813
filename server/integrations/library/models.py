"""What this school offers to others, and what it takes from them."""

import uuid

from django.db import models
from django.utils.translation import gettext_lazy

from server.courses.models import Course
from server.infra.jobs.models import Job
from server.integrations.library.cards import Card
from server.releases.models import Release


class Scope(models.TextChoices):
    PRACTICE = "practice", gettext_lazy("Practice questions only")
    RESERVED = "reserved", gettext_lazy("Also those for tests only, with their keys")
    SEALED = "sealed", gettext_lazy("Also those for tests only and the sealed ones, with their keys")


class Subscriber(models.Model):
    """Another school, which has a key to this one's library."""

    name = models.CharField(max_length=150, unique=True)
    key_hash = models.CharField(max_length=64, unique=True)
    sender = models.UUIDField(default=uuid.uuid4)  # names its totals, and outlasts a new key
    last_call = models.DateTimeField(null=True)


class Offer(models.Model):
    subscriber = models.ForeignKey(Subscriber, models.CASCADE, related_name="offers", db_index=False)
    course = models.ForeignKey(Course, models.CASCADE, related_name="offers")
    scope = models.CharField(max_length=10, choices=Scope, default=Scope.PRACTICE)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["subscriber", "course"], name="one_offer_per_course")]


class Edition(models.Model):
    """A release as a zipped course folder, with the questions of one scope."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="editions", db_index=False)
    scope = models.CharField(max_length=10, choices=Scope)
    card = models.TextField(default="")  # a Card without priors, as JSON; empty after a fault
    fault = models.TextField(default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "scope"], name="one_edition_per_scope")]

    @property
    def file(self) -> str:
        return f"library/offered-{self.release.digest}-{self.release.sealed[:16]}-{self.scope}.zip"


class Library(models.Model):
    """Another school's server, as an admin entered it."""

    address = models.CharField(max_length=500, unique=True)
    key = models.CharField(max_length=254)


class Listing(models.Model):
    """A course that a library, or a file, offers to this school."""

    library = models.ForeignKey(Library, models.CASCADE, null=True, related_name="listings")  # None: from a file
    name = models.CharField(max_length=64)  # its slug in the library, or a file's origin
    body = models.TextField()  # the latest Card, as JSON

    class Meta:
        constraints = [models.UniqueConstraint(fields=["library", "name"], name="one_listing_per_name")]

    @property
    def card(self) -> Card:
        return Card.model_validate_json(self.body)

    @property
    def file(self) -> str:
        """Where an uploaded file waits until it is read."""
        return f"library/uploaded-{self.pk}-{self.card.version}.zip"


class Subscription(models.Model):
    listing = models.OneToOneField(Listing, models.CASCADE, related_name="subscription")
    course = models.OneToOneField(Course, models.CASCADE, related_name="subscription")
    language = models.CharField(max_length=35)  # of the admin who last asked, in which a preview is worded
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    checked = models.DateTimeField(null=True)
    fault = models.TextField(default="")
    taken = models.CharField(max_length=16, default="")  # the stamp of the card that was last taken
    base = models.BinaryField()  # that version, packed
    arrived_card = models.TextField(default="")
    arrived = models.BinaryField(default=b"")  # the latest version, packed
    preview = models.BinaryField(null=True)  # an updates.Preview, packed, while an update waits
