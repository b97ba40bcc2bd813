from django.db import models

from server.accounts.models import User


class NamingKey(models.Model):
    """The secret behind pseudonyms and statement ids. One row, which every server of a district reads."""

    secret = models.CharField(max_length=64)


class RecordStore(models.Model):
    """Where statements go. At most one row; another address is another row, which starts from the beginning."""

    only = models.BooleanField(default=True, unique=True)
    address = models.CharField(max_length=500)  # ends with a slash
    username = models.CharField(max_length=254)
    password = models.CharField(max_length=1000)
    sending = models.BooleanField(default=True)
    typed = models.BooleanField(default=False)
    simulated = models.BooleanField(default=False)

    delivered = models.PositiveBigIntegerField(default=0)  # statements
    last_delivery = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)  # in a row
    fault = models.TextField(default="")
    next_try = models.DateTimeField(null=True)


class Cursor(models.Model):
    """How far through one student's log the store has got. Only within a log do numbers follow commit order."""

    store = models.ForeignKey(RecordStore, models.CASCADE, related_name="cursors")
    student = models.OneToOneField(User, models.CASCADE, related_name="statement_cursor")
    number = models.PositiveIntegerField()


class RefusedStatement(models.Model):
    """One that the store would not take. The statement itself can be made again from the log."""

    store = models.ForeignKey(RecordStore, models.CASCADE, related_name="refusals")
    student = models.ForeignKey(User, models.CASCADE, related_name="refused_statements")
    number = models.PositiveIntegerField()  # of its record
    statement = models.UUIDField(unique=True)
    reason = models.TextField()
    again = models.BooleanField(default=False)  # an admin has asked for another try
