from functools import cached_property
from typing import Self

import msgspec
from django.db import models
from django.urls import reverse
from django.utils import timezone

from arena.tournaments import Disqualification, Plan, commitment
from hegemon.ladders.models import Ladder
from hegemon.matches.models import Series


class Stage(models.TextChoices):
    DRAFT = "draft"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class TournamentQuerySet(models.QuerySet["Tournament"]):
    def under_way(self) -> Self:
        return self.filter(stage__in=[Stage.RUNNING, Stage.PAUSED])


class Tournament(models.Model):
    """Its plan, its secret and its matches' results are all that it needs to resume."""

    name = models.CharField(max_length=100)
    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="tournaments")
    series = models.OneToOneField(Series, models.PROTECT)
    is_final = models.BooleanField(default=False, help_text="Over a contest's frozen entries.")
    stage = models.CharField(max_length=9, choices=Stage, default=Stage.DRAFT, db_index=True)
    plan_json = models.JSONField(help_text="An entry's id is its version's; a filler's, negated.")
    secret_hex = models.CharField(max_length=64, editable=False)
    disqualifications_json = models.JSONField(default=list, blank=True)

    summary = models.JSONField(default=dict, blank=True, help_text="What its page shows.")
    assess_after = models.DateTimeField(default=timezone.now)
    created = models.DateTimeField(default=timezone.now)
    started = models.DateTimeField(null=True, blank=True)
    finished = models.DateTimeField(null=True, blank=True)

    objects = TournamentQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.pk])

    @cached_property
    def plan(self) -> Plan:
        return Plan.from_json(self.plan_json)

    @property
    def secret(self) -> bytes:
        return bytes.fromhex(self.secret_hex)

    @property
    def commitment(self) -> str:
        return commitment(self.secret)

    @property
    def disqualifications(self) -> list[Disqualification]:
        return msgspec.convert(self.disqualifications_json, list[Disqualification])

    def lock(self) -> "Tournament":
        return Tournament.objects.select_for_update(no_key=True).get(pk=self.pk)
