from django.db import models
from django.utils import timezone

SITE, PLAY, HOUSE = "site", "play", "house"
"""The payers that are no team. The site's sum holds all the others."""


class Spending(models.Model):
    """What a payer's finished calls have cost in one day of UTC."""

    day = models.DateField()
    payer = models.CharField(max_length=30)
    dollars = models.FloatField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "payer"], name="one_sum_a_day")]

    def __str__(self) -> str:
        return f"spending of {self.payer} on {self.day}"


class OpenCall(models.Model):
    """It counts at the most that it can cost. After a crash it stays so, as nobody knows more."""

    day = models.DateField()
    payer = models.CharField(max_length=30)
    dollars = models.FloatField()

    def __str__(self) -> str:
        return f"open call of {self.payer}"


class PaidCall(models.Model):
    """A reply, kept so that another attempt at its job need not pay again."""

    job = models.CharField(max_length=30)
    call = models.CharField(max_length=80)
    completion = models.BinaryField()
    paid = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "call"], name="one_reply_a_call")]

    def __str__(self) -> str:
        return f"call {self.call} of {self.job}"
