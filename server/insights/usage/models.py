from django.db import models


class UseCount(models.Model):
    """The last count of the app's use. Totals only, so nothing here needs erasing with a student."""

    counted = models.DateTimeField()
    last_record = models.PositiveBigIntegerField()  # the newest on the server when the count began
    tallies = models.JSONField()  # a scopes.Scope, as text -> a figure's name -> its count
