from django.db import models
from django.utils import timezone


class Drawing(models.Model):
    """One track of one replay: see arena/replays/tracks.py."""

    key = models.CharField(primary_key=True, max_length=64)
    size = models.BigIntegerField(default=0, help_text="Of its parts, in bytes.")
    is_whole = models.BooleanField(default=False)
    read = models.DateTimeField(default=timezone.now, db_index=True, help_text="To the hour.")

    def __str__(self) -> str:
        return self.key


class Part(models.Model):
    drawing = models.ForeignKey(Drawing, models.CASCADE, related_name="parts", db_index=False)
    number = models.PositiveIntegerField()
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["drawing", "number"], name="one_part")]

    def __str__(self) -> str:
        return f"part {self.number} of {self.drawing_id}"
