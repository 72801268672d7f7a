"""What must be true of a stopped site, whatever befell it. It runs with that site's settings."""

from django.db.models import Count
from pytest import approx  # noqa: PT013

from arena.ratings.fit import Fit
from arena.ratings.totals import LadderTotals
from arena.replays.files import load_replay
from hegemon.bots.models import Bot, Version
from hegemon.jobs.models import Status
from hegemon.ladders.models import Ladder
from hegemon.matches import files
from hegemon.matches.models import Game, Match, Seat
from hegemon.matches.results import results_of


def audit(accepted_uploads):
    every_upload_was_checked(accepted_uploads)
    every_match_is_whole_or_absent()
    every_replay_verifies()
    no_bot_was_blamed()
    ratings_equal_a_fresh_fit()


def every_upload_was_checked(accepted):
    uploads = Version.objects.exclude(bot__owner=None)
    assert uploads.count() == accepted, (uploads.count(), accepted)
    for version in uploads:
        assert version.status == Version.Verdict.PASSED, (version, version.failure)
    for bot in Bot.objects.all():
        assert bot.current == bot.versions.latest("number"), bot


def every_match_is_whole_or_absent():
    for match in Match.objects.annotate(stored=Count("games")):
        is_finished = match.status == Status.FINISHED
        assert match.stored == len(match.slots) * is_finished, vars(match)
        if match.status == Status.FAILED:
            assert match.strikes == Match.MAX_FAILED_ATTEMPTS, vars(match)
        else:  # a match is cancelled when one of its versions is replaced
            assert is_finished or match.status == Status.CANCELLED, vars(match)


def every_replay_verifies():
    assert Game.objects.exists()
    for game in Game.objects.prefetch_related("seats"):
        replay = load_replay(files.replay_bytes(game))
        *_, end = replay.positions()
        seats = sorted(game.seats.all(), key=lambda seat: seat.number)
        assert [seat.rank for seat in seats] == list(end.result.ranks), game
        assert all(files.log_of(seat) for seat in seats if seat.log), game


def no_bot_was_blamed():
    blamed = list(Seat.objects.exclude(forfeit="").values_list("game", "failure"))
    assert not blamed, blamed


def ratings_equal_a_fresh_fit():
    for ladder in Ladder.objects.filter(games__isnull=False).distinct():
        totals = LadderTotals(results_of(list(ladder.matches.filter(status=Status.FINISHED))))
        entrants = [entry.as_entrant() for entry in ladder.entries.all()]
        fresh = Fit(entrants, totals.version_rows(), totals.pair_rows()).ratings
        published = {rating.entry.version_id: rating for rating in ladder.ratings.all()}
        assert published.keys() == fresh.keys(), ladder
        for version, rating in published.items():
            for name in ("games", "value", "low", "high"):
                ours, theirs = getattr(rating, name), getattr(fresh[version], name)
                assert ours == approx(theirs, abs=1e-3), (rating, name, ours, theirs)
