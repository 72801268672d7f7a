"""`hegemon backup` at the worst of times. It runs with a busy site's settings."""

from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

from hegemon.cli import main
from hegemon.matches.models import Game, Match, Seat
from hegemon.operations.backups import saving
from tests.waiting import wait_until


def back_up_between_games(path):
    """Games finish between the reading of one table and the next, so only a snapshot will do."""
    read, raced = saving._batches, {model._meta.label for model in (Match, Game, Seat)}

    def wait_for_a_game():
        before = Game.objects.count()
        wait_until(lambda: Game.objects.count() > before, seconds=300)

    def read_late(model):
        if model._meta.label in raced:
            raced.remove(model._meta.label)
            with ThreadPoolExecutor() as pool:  # another thread has another connection
                pool.submit(wait_for_a_game).result()
        return read(model)

    with patch.object(saving, "_batches", read_late):
        main(["backup", path], standalone_mode=False)
    assert not raced
