import json
from datetime import datetime

from django.db import models

from arena.reviews.judging import GameReview
from hegemon.jobs.models import Job, JobQuerySet, Priority, Trust
from hegemon.matches.models import Game
from hegemon.tables.models import Table

BEHIND_GAMES = Priority.NORMAL + 1


class ReviewQuerySet(JobQuerySet["Review"]):
    pass


class Review(Job):
    """Of a game or of a table. It runs no upload, so any worker may take it."""

    priority = models.SmallIntegerField(default=BEHIND_GAMES)
    trust = models.SmallIntegerField(choices=Trust, default=Trust.HOUSE)
    game = models.OneToOneField(Game, models.CASCADE, null=True, related_name="review")
    table = models.OneToOneField(Table, models.CASCADE, null=True, related_name="review")
    result = models.TextField(blank=True, help_text="As JSON.")
    refusal = models.TextField(blank=True, help_text="Why it has no result.")

    rest_until: datetime | None = None
    """Not stored: until when the worker that made it leaves busy ladders alone."""

    objects = ReviewQuerySet.as_manager()

    def __str__(self) -> str:
        return f"review of {self.game or self.table}"

    @property
    def findings(self) -> GameReview | None:
        return GameReview.from_json(json.loads(self.result)) if self.result else None
