from django.db import models

from server.accounts.models import User


class Provider(models.Model):
    """The school's OpenID Connect provider. There is one row at most."""

    issuer = models.CharField(max_length=500)
    client_id = models.CharField(max_length=500)
    secret = models.CharField(max_length=1000)
    username_claim = models.CharField(max_length=254, default="")  # one that the admin says users cannot change
    metadata = models.JSONField(default=dict)  # from discovery, as it was checked when the admin saved


class Link(models.Model):
    """Whom the provider means by a subject. It outlasts the provider's settings, which may be entered again."""

    user = models.ForeignKey(User, models.CASCADE, related_name="provider_links")
    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_for_a_subject"),
            models.UniqueConstraint(fields=["issuer", "user"], name="one_subject_for_an_account"),
        ]
