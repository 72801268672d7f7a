from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone


class GameUpload(models.Model):
    """A game's folder on its way to the site. It is deleted after a week."""

    file = models.FileField()
    label = models.TextField(help_text="The name of the file that was sent.")
    added = models.DateTimeField(default=timezone.now)
    report = models.TextField(blank=True, help_text="Of its check. Empty until that has ended.")
    name = models.TextField(blank=True, help_text="The game's, if it has passed.")
    sample = models.TextField(blank=True, help_text="The viewer's data for one game, as JSON.")
    keep_ratings = models.BooleanField(null=True, help_text="Set when it is to be opened.")
    outcome = models.JSONField(null=True, help_text="Once it is opened: see `game_uploads.add`.")

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return reverse("game-upload", args=[self.pk])

    def delete(self, *arguments: Any, **options: Any) -> tuple[int, dict[str, int]]:
        self.file.delete(save=False)
        return super().delete(*arguments, **options)
