import io
from collections import Counter

import pytest
from django.core.files.storage import default_storage

from arena.tournaments.plan import Format
from arena.tournaments.verification import verify_archive
from hegemon.accounts.deletion import delete_account
from hegemon.jobs.models import Capacity, LeaseLost, Status, Trust
from hegemon.lib.refusals import Refused
from hegemon.matches.models import Match
from hegemon.matches.queueing import QueueFeeder
from hegemon.tournaments import announcing, archives, controls, entrants, rulings, running
from hegemon.tournaments.advancing import review
from hegemon.tournaments.models import Archive, Stage, Tournament
from hegemon.uploads import cleanup
from hegemon.workers.worker import Worker
from tests.platform import making

from . import cast
from .playing import finish, play_out, tick, waiting


@pytest.mark.parametrize(
    ("kind", "players", "matches"),
    [(Format.ROUND_ROBIN, 2, 10), (Format.SWISS, 3, 10), (Format.KNOCKOUT, 2, 4)],
)
def test_each_format_plays_the_games_that_it_announced(organiser, kind, players, matches):
    tournament = cast.started(cast.closed_contest(organiser, 5, players), format=kind)
    assert tournament.expected == matches
    tick(tournament)
    assert tournament.expected == matches

    play_out(tournament)
    assert (tournament.stage, tournament.played) == (Stage.FINISHED, matches)
    assert cast.ranks(tournament)["bot-1"] == 1
    assert tournament.series.over
    assert not tournament.matches.rated().exists()


def test_real_games_make_an_archive_that_verifies_whatever_happens_meanwhile(
    staff, owner, outsider, greedy, worker, browser_of
):
    ladder = greedy.ladders.get(players=4)
    twins = [making.passed_version(user, "twin") for user in (owner, outsider)]
    field, terms = (
        entrants.Entrants([*twins, greedy.current], []),
        announcing.Announcement("Open", deals=1),
    )
    tournament = announcing.announce(staff, ladder, field, terms)
    controls.start(staff, tournament)
    ladder.row().update(move_ms=777)
    delete_account(outsider)

    for _ in ("the match", "the archive"):
        tick(tournament)
        assert worker.work()

    content = browser_of(None).get(f"/tournaments/{tournament.pk}/archive.zip").getvalue()
    table = verify_archive(io.BytesIO(content), tournament.commitment).standings
    assert {row.entry.id: row.rank for row in table} == dict(
        tournament.places.values_list("version", "rank")
    )
    assert (table[-1].entry.name, table[-1].rank) == (f"twin v1 (bot {twins[1].bot_id})", None)
    assert tournament.places.get(version=twins[1]).forfeits == 4

    rulings.disqualify(staff, tournament.places.get(version=twins[0]), "Copied.")
    assert worker.work()
    with Archive.objects.get().file.open() as file:
        verified = verify_archive(file)
    assert [row.rank for row in verified.standings] == [1, None, None]
    assert verified.disqualifications[-1].reason == "Copied."


def test_disqualifying_an_entry_that_no_longer_builds_lets_its_tables_go_on(
    staff, owner, bot, greedy, worker
):
    broken = making.passed_version(owner, "broken", source="secret = (")
    field = entrants.Entrants([broken, bot.current, greedy.current], [])
    ladder, terms = greedy.ladders.get(players=3), announcing.Announcement("Open", deals=1)
    controls.start(staff, tournament := announcing.announce(staff, ladder, field, terms))
    tick(tournament)
    tournament.matches.update(strikes=Match.MAX_FAILED_ATTEMPTS - 1)
    assert worker.work()
    assert "broken v1 does not build now" in tournament.stuck_matches().get().error

    rulings.disqualify(staff, tournament.places.get(version=broken), "It does not build.")
    controls.retry(staff, tournament)
    assert worker.work()
    tick(tournament)
    assert worker.work()
    with Archive.objects.get().file.open() as file:
        last = verify_archive(file).standings[-1]
    assert (last.entry.id, last.rank) == (broken.pk, None)


def test_the_queue_stays_short_and_later_work_does_not_wait_for_the_end(
    contest, bot, greedy, ladder
):
    tournament = cast.started(contest, deals=100)
    tick(tournament)
    first = waiting(tournament)
    tick(tournament)
    assert waiting(tournament) == first
    assert 1 <= len(first) < 20

    rated = Match.between(ladder, [bot.current, greedy.current], batch=0)
    rated.save()
    for match in first:
        finish(match)
    tick(tournament)
    assert Match.objects.due().first() == rated
    assert first[0].batch not in {match.batch for match in waiting(tournament)}


def test_a_second_scheduler_with_stale_knowledge_changes_nothing(contest):
    tournament = cast.started(contest, format=Format.SWISS)
    tick(tournament)
    for match in waiting(tournament):
        finish(match)
    stale = Tournament.objects.get(pk=tournament.pk)
    rulings.disqualify_team(cast.version(1).bot.owner, "Copied.")
    review(stale)
    assert cast.ranks(tournament)["bot-1"] is None

    play_out(tournament)
    later = tournament.matches.filter(number__gt=2)
    assert later.exists()
    assert not later.seating(cast.version(1).pk).exists()


def test_a_pause_empties_the_queue_and_keeps_what_was_begun(contest, organiser):
    tournament = cast.started(contest)
    tick(tournament)
    finishing, handed_back, *_ = waiting(tournament)
    assert finishing.claim("one") and handed_back.claim("two")  # noqa: PT018
    controls.pause(organiser, tournament)
    finish(finishing)
    handed_back.release()
    tick(tournament, workers=3)
    assert (waiting(tournament), tournament.played) == ([], 1)

    controls.resume(organiser, tournament)
    assert play_out(tournament).played == 6


def test_after_a_cancellation_no_game_can_be_added(contest, organiser):
    tournament = cast.started(contest)
    tick(tournament, workers=3)
    done, late, *_ = waiting(tournament)
    finish(done)
    late.claim("one")
    controls.cancel(organiser, tournament)
    with pytest.raises(LeaseLost):
        late.finish()
    tick(tournament)
    assert (tournament.stage, tournament.played, waiting(tournament)) == (Stage.CANCELLED, 1, [])
    assert not Archive.objects.exists()
    with pytest.raises(Refused, match="is cancelled now"):
        controls.resume(organiser, tournament)


def test_a_failed_match_is_shown_holds_up_only_the_end_and_is_retried_on_its_deal(
    contest, organiser, browser_of
):
    tournament = cast.started(contest)
    tick(tournament)
    failed = waiting(tournament)[0]
    tournament.matches.filter(pk=failed.pk).update(status=Status.FAILED, strikes=5, error="No disk")
    with pytest.raises(AssertionError, match="stalled"):
        play_out(tournament)
    assert (tournament.stage, tournament.played) == (Stage.RUNNING, 5)

    public, own = (browser_of(who).get(tournament.get_absolute_url()) for who in (None, organiser))
    assert "1 match could not be played" in public.text
    assert ("No disk" in public.text, "No disk" in own.text) == (False, True)

    controls.retry(organiser, tournament)
    assert [match.secret for match in waiting(tournament)] == [failed.secret]
    assert play_out(tournament).stage == Stage.FINISHED


def test_an_outage_does_not_burn_through_the_whole_schedule(contest, monkeypatch):
    monkeypatch.setattr(running, "MAX_FAILING_MATCHES", 4)
    tournament = cast.started(contest, deals=100)
    for _ in range(6):
        tick(tournament)
        tournament.matches.update(status=Status.FAILED, strikes=5)
    assert 4 <= tournament.matches.count() < 20


def test_a_schedule_longer_than_the_pairings_kept_is_played_whole(contest, monkeypatch):
    monkeypatch.setattr("hegemon.tournaments.advancing._MAX_PAIRINGS", 4)
    assert play_out(cast.started(contest)).played == 6


def test_a_ruling_during_packing_voids_that_archive(contest):
    tournament = play_out(cast.started(contest))
    outdated = Archive.objects.get()
    outdated.claim("one")
    rulings.disqualify_team(cast.version(1).bot.owner, "Copied.")
    before = default_storage.listdir("archives") if default_storage.exists("archives") else ([], [])
    with pytest.raises(LeaseLost):
        archives.pack(outdated)
    assert default_storage.listdir("archives") == before
    assert Archive.objects.get(tournament=tournament).status == Status.WAITING


def test_an_entrys_source_is_kept_until_the_tournament_is_over(
    staff, owner, greedy, ladder, settings
):
    settings.VERSIONS_KEPT = 1
    entered = making.passed_version(owner)
    field = entrants.Entrants([entered, greedy.current], [])
    tournament = announcing.announce(staff, ladder, field, announcing.Announcement("Open"))

    def is_kept():
        cleanup.prune(entered.bot.lock())
        entered.refresh_from_db()
        return entered.is_playable

    making.passed_version(owner, source="# newer")
    assert is_kept()
    controls.withdraw(staff, tournament)
    assert not is_kept()


def test_a_final_leaves_a_busy_ladder_little_of_the_time(contest, greedy):
    final = cast.started(contest, deals=100)
    Tournament.objects.update(paces=dict.fromkeys(final.paces, 0.5))
    worker, used = Worker(), Counter()
    for _ in range(40):
        tick(final)
        practice = iter(lambda: Match.between(contest.ladder, [greedy.current] * 2), None)
        QueueFeeder("practice", {greedy.current_id: 0.5}, Capacity(workers=1)).fill(practice)
        match = worker._claim(Trust.ANYONE)
        Match.objects.filter(pk=match.pk).update(status=Status.FINISHED)
        used[match.lane] += match.seconds
    assert used["practice"] < used.total() / 10
